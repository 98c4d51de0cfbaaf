//! Answers a client's requests. russh refuses whatever is not handled here, forwarding included.

use super::PendingLogin;
use super::relay::{Relay, answers, send_refusal};
use crate::app::TerminalProfile;
use crate::classroom::authenticator::{Authenticator, Credential};
use crate::classroom::input_rate::InputRate;
use crate::classroom::occupant::{Departure, Occupant, Ticket};
use crate::classroom::room::Room;
use crate::classroom::student_session::{StudentSession, Terminal};
use crate::host::{Event, Mailbox, Window};
use crate::message::Message;
use crate::msg;
use crate::record::Provenance;
use russh::server::{
    Auth, ChannelOpenHandle, Handle, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, MethodKind, MethodSet, Pty};
use std::collections::HashMap;
use std::mem;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};

const DEFAULT_WINDOW: [u16; 2] = [80, 24];
const MAX_COLUMNS: u32 = 250;
const MAX_ROWS: u32 = 80;
const ACCEPTED_VARIABLES: [&str; 6] = ["LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "COLORTERM", "NO_COLOR"];
const MAX_VARIABLE_LENGTH: usize = 64;
/// What a change of the window's size counts for in the rate of input.
const RESIZE_BYTES: usize = 8;

/// For a connection under the same name as a new one, and from the same place.
const TIME_TO_SHOW_LIFE: Duration = Duration::from_secs(3);

type SshResult<T = ()> = Result<T, russh::Error>;

/// What is known of one client, and how far it has come.
pub(super) struct Connection {
    peer: IpAddr,
    authenticator: Arc<Authenticator>,
    room: Arc<Room>,
    user: String,
    credential: Option<Credential>,
    variables: HashMap<String, String>,
    /// None until the client asks for a terminal.
    window: Option<Window>,
    input_rate: InputRate,
    state: ConnectionState,
}

enum ConnectionState {
    AwaitingChannel(PendingLogin),
    AwaitingShell(PendingLogin, ChannelWriteHalf<Msg>),
    /// Dropping the ticket ends the student's session.
    Seated(Ticket),
    Closed,
}

impl Connection {
    pub fn new(
        peer: IpAddr,
        authenticator: Arc<Authenticator>,
        room: Arc<Room>,
        login: PendingLogin,
    ) -> Self {
        Self {
            peer,
            authenticator,
            room,
            user: String::new(),
            credential: None,
            variables: HashMap::new(),
            window: None,
            input_rate: InputRate::default(),
            state: ConnectionState::AwaitingChannel(login),
        }
    }

    /// Leaves the connection closed, until it is given another state.
    fn take_state(&mut self) -> ConnectionState {
        mem::replace(&mut self.state, ConnectionState::Closed)
    }

    fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.insert(name.to_owned(), value.chars().take(MAX_VARIABLE_LENGTH).collect());
    }

    /// Many clients send no locale; those get UTF-8.
    fn variable(&self, name: &str) -> Option<String> {
        match self.variables.get(name) {
            Some(value) => Some(value.clone()),
            None if name == "LANG" => Some("C.UTF-8".to_owned()),
            None => None,
        }
    }

    /// A client without a language of ours gets the class's.
    fn profile(&self) -> TerminalProfile {
        TerminalProfile::from_environment(|name| self.variable(name), self.room.lang())
    }

    /// Lets `user` in if there is a credential.
    fn log_in(&mut self, user: &str, credential: Option<Credential>) -> Auth {
        user.clone_into(&mut self.user);
        self.credential = credential;
        if self.credential.is_some() { Auth::Accept } else { try_again_with(&[MethodKind::Password]) }
    }

    /// The passcode may have changed since it was given.
    fn login(&self) -> Result<String, Message> {
        let login = self
            .credential
            .as_ref()
            .and_then(|credential| self.authenticator.login_for(&self.user, credential));
        login.ok_or_else(|| msg!("class-passcode-changed"))
    }

    /// Seats the student and begins to relay their frames, or says why not.
    async fn start_session(&mut self, client: Handle) -> Result<(), Message> {
        let Some(window) = self.window else { return Err(msg!("class-only-the-app")) };
        let origin =
            Provenance { address: self.peer, key: self.credential.as_ref().and_then(Credential::key) };
        drop_if_dead(&self.room, &self.login()?, &origin).await;
        let Mailbox { post, events } = Mailbox::default();
        let occupant = Occupant::new(self.login()?, origin, post.clone(), Some(client.clone()));
        let (frame_sender, frames) = mpsc::unbounded_channel();
        let (open, session_ended) = oneshot::channel();
        let terminal = Terminal { profile: self.profile(), window, events, frames: frame_sender, open };
        StudentSession::open(&self.room, &occupant, terminal)?;
        let ticket = Ticket(occupant);
        if let ConnectionState::AwaitingShell(login, channel) = self.take_state() {
            let relay = Relay {
                channel,
                client,
                frames,
                session_ended,
                post,
                presence: self.room.presence(),
                room: self.room.clone(),
            };
            login.finish(relay.run());
            self.state = ConnectionState::Seated(ticket);
        }
        Ok(())
    }

    /// Says why, and closes the channel.
    fn refuse(&mut self, why: &Message) {
        if let ConnectionState::AwaitingShell(login, channel) = self.take_state() {
            login.finish(send_refusal(channel, self.profile().locale().say(why)));
        }
    }

    fn refuse_other_program(&mut self, channel: ChannelId, session: &mut Session) -> SshResult {
        self.refuse(&msg!("class-only-the-app"));
        session.channel_failure(channel)
    }
}

impl Handler for Connection {
    type Error = russh::Error;

    async fn auth_password(&mut self, user: &str, password: &str) -> SshResult<Auth> {
        let credential = self.authenticator.check_passcode(self.peer, user, password).await;
        Ok(self.log_in(user, credential))
    }

    /// The client asks whether a key would do, before it proves that it has it.
    async fn auth_publickey_offered(&mut self, user: &str, offer: PublicKeyOffer<'_>) -> SshResult<Auth> {
        let credential = Credential::Key(offer.public_key.clone().into());
        if self.authenticator.login_for(user, &credential).is_some() {
            Ok(Auth::Accept)
        } else {
            Ok(try_again_with(&[MethodKind::PublicKey, MethodKind::Password]))
        }
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> SshResult<Auth> {
        let credential = Credential::Key(key.public_key.clone().into());
        let is_accepted = self.authenticator.login_for(user, &credential).is_some();
        Ok(self.log_in(user, is_accepted.then_some(credential)))
    }

    /// Only the first channel is accepted.
    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _session: &mut Session,
    ) -> SshResult {
        match self.take_state() {
            ConnectionState::AwaitingChannel(login) => {
                let (_, write_half) = channel.split();
                self.state = ConnectionState::AwaitingShell(login, write_half);
                reply.accept().await;
            }
            unchanged => self.state = unchanged,
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        pixel_width: u32,
        pixel_height: u32,
        _modes: &[(Pty, u32)],
        session: &mut Session,
    ) -> SshResult {
        self.set_variable("TERM", term);
        self.window = Some(window([columns, rows], [pixel_width, pixel_height]));
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> SshResult {
        if !ACCEPTED_VARIABLES.contains(&name) {
            return session.channel_failure(channel);
        }
        self.set_variable(name, value);
        session.channel_success(channel)
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> SshResult {
        if !matches!(self.state, ConnectionState::AwaitingShell(..)) {
            return session.channel_failure(channel);
        }
        if let Err(why) = self.start_session(session.handle()).await {
            self.refuse(&why);
        }
        session.channel_success(channel)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        _command: &[u8],
        session: &mut Session,
    ) -> SshResult {
        self.refuse_other_program(channel, session)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _name: &str,
        session: &mut Session,
    ) -> SshResult {
        self.refuse_other_program(channel, session)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _single_connection: bool,
        _protocol: &str,
        _cookie: &str,
        _screen: u32,
        session: &mut Session,
    ) -> SshResult {
        session.channel_failure(channel)
    }

    async fn data(&mut self, _channel: ChannelId, bytes: &[u8], _session: &mut Session) -> SshResult {
        let ConnectionState::Seated(Ticket(occupant)) = &self.state else { return Ok(()) };
        let is_within_rate = self.input_rate.spend(bytes.len());
        if is_within_rate {
            (occupant.post)(Event::bytes(bytes));
        } else {
            occupant.dismiss(Departure::Flooded);
        }
        Ok(())
    }

    async fn window_change_request(
        &mut self,
        _channel: ChannelId,
        columns: u32,
        rows: u32,
        pixel_width: u32,
        pixel_height: u32,
        _session: &mut Session,
    ) -> SshResult {
        let window = window([columns, rows], [pixel_width, pixel_height]);
        self.window = Some(window);
        let ConnectionState::Seated(Ticket(occupant)) = &self.state else { return Ok(()) };
        let is_within_rate = self.input_rate.spend(RESIZE_BYTES);
        if is_within_rate {
            (occupant.post)(Event::Resize(window));
        } else {
            occupant.dismiss(Departure::Flooded);
        }
        Ok(())
    }

    async fn channel_close(&mut self, _channel: ChannelId, _session: &mut Session) -> SshResult {
        self.state = ConnectionState::Closed;
        Ok(())
    }
}

fn try_again_with(methods: &[MethodKind]) -> Auth {
    Auth::Reject { proceed_with_methods: Some(MethodSet::from(methods)), partial_success: false }
}

/// A student whose link has dropped may be back before that is noticed, and must not be taken for a namesake.
async fn drop_if_dead(room: &Room, login: &str, origin: &Provenance) {
    let there = room.seating().occupant_of(login).filter(|there| there.origin.is_like(origin)).cloned();
    if let Some(there) = there
        && let Some(client) = &there.client
        && !answers(client, TIME_TO_SHOW_LIFE).await
    {
        there.dismiss(Departure::Replaced);
    }
}

fn window([columns, rows]: [u32; 2], pixels: [u32; 2]) -> Window {
    let whole = Window::new([columns, rows].map(|count| count.try_into().unwrap_or(0)), pixels);
    Window { size: window_size(columns, rows), ..whole }
}

fn window_size(columns: u32, rows: u32) -> [u16; 2] {
    // A client with no terminal of its own reports a size of zero.
    if columns == 0 || rows == 0 {
        return DEFAULT_WINDOW;
    }
    [columns.min(MAX_COLUMNS) as u16, rows.min(MAX_ROWS) as u16]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_never_empty_or_huge() {
        assert_eq!(window_size(0, 50), [80, 24]);
        assert_eq!(window_size(100_000, 50), [250, 50]);
    }
}
