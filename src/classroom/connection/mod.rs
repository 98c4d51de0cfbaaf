//! One SSH connection, from its socket's opening to its closing. It is granted one terminal with the app on it.

mod handler;
mod relay;

use super::authenticator::Authenticator;
use super::room::Room;
use crate::msg;
use handler::Connection;
use russh::server::{Config, run_stream};
use std::io;
use std::net::{self, IpAddr, Shutdown};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

const TIME_TO_LOG_IN: Duration = Duration::from_secs(120);
/// After a goodbye, a client that has not hung up by then is cut off.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

/// A place among the logins in progress, which are limited in number and in time.
struct PendingLogin {
    _permit: OwnedSemaphorePermit,
    finished: oneshot::Sender<JoinHandle<()>>,
}

impl PendingLogin {
    /// Gives up the place. The connection now lasts as long as `task`, which writes to its channel.
    fn finish(self, task: impl Future<Output = ()> + Send + 'static) {
        let _ = self.finished.send(tokio::spawn(task));
    }
}

/// Serves one client. With no `login` permit, it is only told that the server is busy.
pub async fn serve(
    mut stream: TcpStream,
    peer: IpAddr,
    login: Option<OwnedSemaphorePermit>,
    config: Arc<Config>,
    authenticator: Arc<Authenticator>,
    room: Arc<Room>,
) {
    let Some(permit) = login else {
        let line = format!("{}\r\n", msg!("class-busy").say(room.lang()));
        let _ = stream.write_all(line.as_bytes()).await;
        return;
    };
    let _ = stream.set_nodelay(true);
    let Ok(socket) = stream.into_std() else { return };
    let Ok(stream) = duplicate(&socket) else { return };
    let (finished, login_finished) = oneshot::channel();
    let connection = Connection::new(peer, authenticator, room, PendingLogin { _permit: permit, finished });
    tokio::select! {
        _ = run_protocol(config, stream, connection) => {}
        () = until_overdue(login_finished) => {}
    }
    // russh runs the protocol in a task of its own, which ends with its socket.
    let _ = socket.shutdown(Shutdown::Both);
}

fn duplicate(socket: &net::TcpStream) -> io::Result<TcpStream> {
    TcpStream::from_std(socket.try_clone()?)
}

async fn run_protocol(
    config: Arc<Config>,
    stream: TcpStream,
    connection: Connection,
) -> Result<(), russh::Error> {
    let running = run_stream(config, stream, connection).await?;
    running.await
}

/// Ends a little after the login has failed or timed out, or the channel's task has ended.
async fn until_overdue(login_finished: oneshot::Receiver<JoinHandle<()>>) {
    if let Ok(Ok(task)) = timeout(TIME_TO_LOG_IN, login_finished).await {
        let _ = task.await;
    }
    sleep(TIME_TO_LEAVE).await;
}
