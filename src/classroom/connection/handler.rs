//! One SSH connection. It is granted one terminal with the app on it; russh refuses whatever is not
//! handled here, forwarding included.

use super::door::{Authenticator, Credential};
use super::keys::Keyboard;
use super::place::Departure;
use super::room::{Room, Ticket};
use super::student_session::StudentSession;
use crate::app::TerminalProfile;
use crate::host::{Event, Post};
use crate::message::Message;
use crate::msg;
use russh::server::{
    Auth, ChannelOpenHandle, Config, Handle, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, MethodKind, MethodSet, Pty};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};

const TIME_TO_LOG_IN: Duration = Duration::from_secs(120);
/// After a goodbye, a client that has not hung up by then is cut off.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);
/// Silence is no reason to drop a student. Failing to answer a probe in time is.
const PROBE_INTERVAL: Duration = Duration::from_secs(15);
const TIME_TO_ANSWER: Duration = Duration::from_secs(40);
const LARGEST_WINDOW: [u32; 2] = [250, 80];
const VARIABLES: [&str; 6] = ["LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "COLORTERM", "NO_COLOR"];

/// What a desk writes, and word that it has closed.
type Outputs = (mpsc::UnboundedReceiver<String>, oneshot::Receiver<()>);
type Outcome<T = ()> = Result<T, russh::Error>;

struct Connection {
    peer: IpAddr,
    door: Arc<Authenticator>,
    room: Arc<Room>,
    name: String,
    credential: Option<Credential>,
    variables: HashMap<String, String>,
    size: Option<[u16; 2]>,
    keyboard: Keyboard,
    stage: Stage,
}

enum Stage {
    Arriving(Lobby),
    Opened(Lobby, ChannelWriteHalf<Msg>),
    Seated(Ticket),
    Refused,
}

/// A place among the logins in progress, and a way to say that it has ended.
struct Lobby {
    _login: OwnedSemaphorePermit,
    /// Takes the task that ends when the terminal is done with.
    entered: oneshot::Sender<tokio::task::JoinHandle<()>>,
}

pub async fn serve(
    mut stream: TcpStream,
    peer: IpAddr,
    login: Option<OwnedSemaphorePermit>,
    config: Arc<Config>,
    door: Arc<Authenticator>,
    room: Arc<Room>,
) {
    let Some(_login) = login else {
        let _ = stream.write_all(format!("{}\r\n", msg!("class-busy").say(room.lang())).as_bytes()).await;
        return;
    };
    let _ = stream.set_nodelay(true);
    let Ok((stream, socket)) =
        stream.into_std().and_then(|socket| Ok((TcpStream::from_std(socket.try_clone()?)?, socket)))
    else {
        return;
    };
    let (entered, seated) = oneshot::channel();
    let stage = Stage::Arriving(Lobby { _login, entered });
    let handler = Connection {
        peer,
        door,
        room,
        name: String::new(),
        credential: None,
        variables: HashMap::new(),
        size: None,
        keyboard: Keyboard::default(),
        stage,
    };
    let session = async { russh::server::run_stream(config, stream, handler).await?.await };
    let overdue = async {
        if let Ok(Ok(terminal)) = tokio::time::timeout(TIME_TO_LOG_IN, seated).await {
            let _ = terminal.await;
        }
        tokio::time::sleep(TIME_TO_LEAVE).await;
    };
    tokio::select! {
        _ = session => {}
        () = overdue => {}
    }
    // russh runs the session in a task of its own, which ends with its socket.
    let _ = socket.shutdown(std::net::Shutdown::Both);
}

/// Ends once the client has failed to answer. The probe is a request that every client refuses, since
/// russh offers no way to send a keep-alive from outside; a refusal is answer enough.
async fn until_silent(client: Handle) {
    loop {
        tokio::time::sleep(PROBE_INTERVAL).await;
        if tokio::time::timeout(TIME_TO_ANSWER, client.cancel_forward_tcpip(String::new(), 0)).await.is_err()
        {
            return;
        }
    }
}

fn window(columns: u32, rows: u32) -> [u16; 2] {
    // A client with no terminal of its own reports a size of zero.
    if columns == 0 || rows == 0 {
        [80, 24]
    } else {
        [columns.min(LARGEST_WINDOW[0]) as u16, rows.min(LARGEST_WINDOW[1]) as u16]
    }
}

impl Connection {
    /// Many clients send no locale; those get UTF-8. Any without a language of ours gets the class's.
    fn profile(&self) -> TerminalProfile {
        let variable = |name: &str| {
            self.variables.get(name).cloned().or_else(|| (name == "LANG").then(|| "C.UTF-8".into()))
        };
        TerminalProfile::from_environment(variable, self.room.lang())
    }

    fn verdict(&mut self, user: &str, credential: Option<Credential>) -> Outcome<Auth> {
        self.credential = credential;
        self.name =
            user.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.')).take(16).collect();
        let again = Auth::Reject {
            proceed_with_methods: Some(MethodSet::from(&[MethodKind::Password][..])),
            partial_success: false,
        };
        Ok(if self.credential.is_some() { Auth::Accept } else { again })
    }

    /// Says why, and closes the channel.
    fn refuse(&mut self, why: &Message) {
        if let Stage::Opened(lobby, channel) = std::mem::replace(&mut self.stage, Stage::Refused) {
            let words = format!("{}\r\n", self.profile().locale().say(why));
            let _ = lobby.entered.send(tokio::spawn(async move {
                let _ = channel.extended_data_bytes(1, words).await;
                hang_up(&channel, 1).await;
            }));
        }
    }

    fn refuse_request(&mut self, channel: ChannelId, session: &mut Session) -> Outcome {
        self.refuse(&msg!("class-only-the-app"));
        session.channel_failure(channel)
    }
}

async fn hang_up(channel: &ChannelWriteHalf<Msg>, status: u32) {
    let _ = (channel.exit_status(status).await, channel.eof().await, channel.close().await);
}

/// Sends what the desk produces. Waiting on the student's window here is what makes a desk skip frames.
async fn relay(
    channel: ChannelWriteHalf<Msg>,
    (mut frames, goodbye): Outputs,
    post: Post,
    client: Handle,
    _presence: Arc<()>,
) {
    let sending = async {
        while let Some(bytes) = frames.recv().await {
            let sent = channel.data_bytes(bytes).await;
            post(if sent.is_ok() { Event::Flushed } else { Event::Closed });
        }
        hang_up(&channel, 0).await;
    };
    // A student who has stopped reading must not hold the connection open once the desk is closed.
    let overdue = async {
        let _ = goodbye.await;
        tokio::time::sleep(TIME_TO_LEAVE).await;
    };
    tokio::select! {
        () = sending => {}
        () = until_silent(client) => post(Event::Closed),
        () = overdue => {}
    }
}

impl Handler for Connection {
    type Error = russh::Error;

    async fn auth_password(&mut self, user: &str, password: &str) -> Outcome<Auth> {
        let credential = self.door.admits(self.peer, password).await;
        self.verdict(user, credential)
    }

    async fn auth_publickey_offered(&mut self, _: &str, offer: PublicKeyOffer<'_>) -> Outcome<Auth> {
        let methods = Some(MethodSet::from(&[MethodKind::PublicKey, MethodKind::Password][..]));
        Ok(if self.door.accepts(&Credential::Key(offer.public_key.clone().into())) {
            Auth::Accept
        } else {
            Auth::Reject { proceed_with_methods: methods, partial_success: false }
        })
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Outcome<Auth> {
        let credential = Credential::Key(key.public_key.clone().into());
        self.verdict(user, self.door.accepts(&credential).then_some(credential))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Outcome {
        match std::mem::replace(&mut self.stage, Stage::Refused) {
            Stage::Arriving(lobby) => {
                self.stage = Stage::Opened(lobby, channel.split().1);
                reply.accept().await;
            }
            other => self.stage = other,
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Outcome {
        self.variables.insert("TERM".into(), term.chars().take(64).collect());
        self.size = Some(window(columns, rows));
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Outcome {
        if !VARIABLES.contains(&name) {
            return session.channel_failure(channel);
        }
        self.variables.insert(name.into(), value.chars().take(64).collect());
        session.channel_success(channel)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Outcome {
        if !matches!(self.stage, Stage::Opened(..)) {
            return session.channel_failure(id);
        }
        let ((frames, written), (open, closed)) = (mpsc::unbounded_channel(), oneshot::channel());
        // The passcode may have changed since the login.
        let credential = self.credential.clone().filter(|credential| self.door.accepts(credential));
        let seated = match (self.size, credential) {
            (Some(size), Some(credential)) => {
                StudentSession::open(&self.room, &self.name, credential, self.profile(), size, (frames, open))
            }
            (None, _) => Err(msg!("class-only-the-app")),
            (_, None) => Err(msg!("class-passcode-changed")),
        };
        match (seated, std::mem::replace(&mut self.stage, Stage::Refused)) {
            (Ok(ticket), Stage::Opened(lobby, channel)) => {
                let _ = lobby.entered.send(tokio::spawn(relay(
                    channel,
                    (written, closed),
                    ticket.post.clone(),
                    session.handle(),
                    self.room.presence(),
                )));
                self.stage = Stage::Seated(ticket);
            }
            (refusal, stage) => {
                self.stage = stage;
                refusal.err().iter().for_each(|why| self.refuse(why));
            }
        }
        session.channel_success(id)
    }

    async fn exec_request(&mut self, channel: ChannelId, _: &[u8], session: &mut Session) -> Outcome {
        self.refuse_request(channel, session)
    }

    async fn subsystem_request(&mut self, channel: ChannelId, _: &str, session: &mut Session) -> Outcome {
        self.refuse_request(channel, session)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Outcome {
        session.channel_failure(channel)
    }

    async fn data(&mut self, _: ChannelId, bytes: &[u8], _: &mut Session) -> Outcome {
        if let Stage::Seated(ticket) = &self.stage {
            match self.keyboard.read(bytes) {
                Some(events) => (ticket.post)(Event::Input(events)),
                None => ticket.dismiss(Departure::Flooded),
            }
        }
        Ok(())
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Outcome {
        self.size = Some(window(columns, rows));
        match &self.stage {
            Stage::Seated(ticket) if self.keyboard.allows(8) => {
                (ticket.post)(Event::Resize(window(columns, rows)))
            }
            Stage::Seated(ticket) => ticket.dismiss(Departure::Flooded),
            _ => {}
        }
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Outcome {
        self.stage = Stage::Refused;
        Ok(())
    }
}
