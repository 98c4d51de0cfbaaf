//! Answers a client's requests. russh refuses whatever is not handled here, forwarding included.

use super::PendingLogin;
use super::relay::{Relay, send_refusal};
use crate::app::TerminalProfile;
use crate::classroom::authenticator::{Authenticator, Credential};
use crate::classroom::input_rate::InputRate;
use crate::classroom::place::Departure;
use crate::classroom::room::{Room, Ticket};
use crate::classroom::student_session::StudentSession;
use crate::host::{Event, Window};
use crate::message::Message;
use crate::msg;
use russh::server::{
    Auth, ChannelOpenHandle, Handle, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, MethodKind, MethodSet, Pty};
use std::collections::HashMap;
use std::mem;
use std::net::IpAddr;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

const DEFAULT_WINDOW: [u16; 2] = [80, 24];
const MAX_COLUMNS: u32 = 250;
const MAX_ROWS: u32 = 80;
const MAX_NAME_LENGTH: usize = 16;
const ACCEPTED_VARIABLES: [&str; 6] = ["LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "COLORTERM", "NO_COLOR"];
const MAX_VARIABLE_LENGTH: usize = 64;
/// What a change of the window's size counts for in the rate of input.
const RESIZE_BYTES: usize = 8;

type SshResult<T = ()> = Result<T, russh::Error>;

/// What is known of one client, and how far it has come.
pub(super) struct Connection {
    peer: IpAddr,
    authenticator: Arc<Authenticator>,
    room: Arc<Room>,
    name: String,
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
            name: String::new(),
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
        self.name = student_name(user);
        self.credential = credential;
        if self.credential.is_some() { Auth::Accept } else { try_again_with(&[MethodKind::Password]) }
    }

    /// Seats the student and begins to relay their frames, or says why not.
    fn start_session(&mut self, client: Handle) -> Result<(), Message> {
        let Some(window) = self.window else { return Err(msg!("class-only-the-app")) };
        // The passcode may have changed since the login.
        let credential = match &self.credential {
            Some(credential) if self.authenticator.accepts(credential) => credential.clone(),
            _ => return Err(msg!("class-passcode-changed")),
        };
        let (frame_sender, frames) = mpsc::unbounded_channel();
        let (session_open, session_ended) = oneshot::channel();
        let profile = self.profile();
        let ticket = StudentSession::open(
            &self.room,
            &self.name,
            credential,
            profile,
            window,
            frame_sender,
            session_open,
        )?;
        if let ConnectionState::AwaitingShell(login, channel) = self.take_state() {
            let post = ticket.post.clone();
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
        let credential = self.authenticator.check_passcode(self.peer, password).await;
        Ok(self.log_in(user, credential))
    }

    /// The client asks whether a key would do, before it proves that it has it.
    async fn auth_publickey_offered(&mut self, _user: &str, offer: PublicKeyOffer<'_>) -> SshResult<Auth> {
        let credential = Credential::Key(offer.public_key.clone().into());
        if self.authenticator.accepts(&credential) {
            Ok(Auth::Accept)
        } else {
            Ok(try_again_with(&[MethodKind::PublicKey, MethodKind::Password]))
        }
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> SshResult<Auth> {
        let credential = Credential::Key(key.public_key.clone().into());
        let is_accepted = self.authenticator.accepts(&credential);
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
        if let Err(why) = self.start_session(session.handle()) {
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
        let ConnectionState::Seated(ticket) = &self.state else { return Ok(()) };
        let is_within_rate = self.input_rate.spend(bytes.len());
        if is_within_rate {
            (ticket.post)(Event::bytes(bytes));
        } else {
            ticket.dismiss(Departure::Flooded);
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
        let ConnectionState::Seated(ticket) = &self.state else { return Ok(()) };
        let is_within_rate = self.input_rate.spend(RESIZE_BYTES);
        if is_within_rate {
            (ticket.post)(Event::Resize(window));
        } else {
            ticket.dismiss(Departure::Flooded);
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

/// The part of a user name that is safe to show on the teacher's screen.
fn student_name(user: &str) -> String {
    user.chars()
        .filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
        .take(MAX_NAME_LENGTH)
        .collect()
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
    fn a_name_is_short_and_has_no_controls() {
        assert_eq!(student_name("josé.m\x1b[2J"), "josé.m2J");
        assert_eq!(student_name("abcdefghijklmnopqrstuvwxyz"), "abcdefghijklmnop");
    }

    #[test]
    fn a_window_is_never_empty_or_huge() {
        assert_eq!(window_size(0, 50), [80, 24]);
        assert_eq!(window_size(100_000, 50), [250, 50]);
    }
}
