//! The socket that students connect to, and the SSH server's settings.

use super::room::Room;
use super::{Authenticator, connection};
use crate::host::files::io_error;
use crate::message::Result;
use crate::msg;
use russh::keys::PrivateKey;
use russh::{MethodKind, MethodSet, server};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

const DEFAULT_PORT: u16 = 2222;
/// A stalled student should skip frames, not find minutes of them queued in the kernel.
const SEND_BUFFER_BYTES: u32 = 32 << 10;
const BACKLOG: u32 = 1024;
/// A whole class may be typing its passcode at once, and this many more.
const SPARE_LOGINS: usize = 32;
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// A host alone gets the default port, and a port alone is on loopback.
fn resolved(address: &str) -> io::Result<SocketAddr> {
    if let Ok(port) = address.trim_start_matches(':').parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let mut found = address.to_socket_addrs().or_else(|_| (address, DEFAULT_PORT).to_socket_addrs())?;
    found.next().ok_or(io::ErrorKind::AddrNotAvailable.into())
}

/// A socket that is bound, and at which nobody is let in yet.
pub struct Listener {
    pub address: SocketAddr,
    pub(super) runtime: Runtime,
    pub(super) socket: TcpListener,
}

impl Listener {
    pub fn bind(address: &str) -> Result<Self> {
        let refused =
            |error: io::Error| io_error(&error).within(msg!("class-cannot-listen", address = address));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refused)?;
        let socket = runtime.block_on(async { listen(address) }).map_err(refused)?;
        Ok(Self { address: socket.local_addr().map_err(refused)?, runtime, socket })
    }
}

fn listen(address: &str) -> io::Result<TcpListener> {
    let address = resolved(address)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn config(host_key: PrivateKey, authenticator: &Authenticator) -> server::Config {
    let methods: &[MethodKind] = if authenticator.takes_keys() {
        &[MethodKind::PublicKey, MethodKind::Password]
    } else {
        &[MethodKind::Password]
    };
    let mut config = server::Config::default();
    config.keys = vec![host_key];
    config.methods = MethodSet::from(methods);
    config.nodelay = true;
    // The authenticator does the slowing down, for passcodes only.
    config.auth_rejection_time = Duration::ZERO;
    // A student only sends keys, so little is held for each.
    config.window_size = 64 << 10;
    config.channel_buffer_size = 16;
    config.event_buffer_size = 4;
    config.max_channels = 2;
    // russh's own keep-alive begins before the login, where clients hang up on it. Each connection has ours.
    config.inactivity_timeout = None;
    config.keepalive_interval = None;
    config
}

pub async fn accept(
    listener: TcpListener,
    host_key: PrivateKey,
    authenticator: Arc<Authenticator>,
    max_students: usize,
    room: Arc<Room>,
) {
    let config = Arc::new(config(host_key, &authenticator));
    let logins = Arc::new(Semaphore::new(max_students + SPARE_LOGINS));
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of file descriptors, most likely; some will be freed.
            tokio::time::sleep(RETRY_INTERVAL).await;
            continue;
        };
        let login = logins.clone().try_acquire_owned().ok();
        let authenticator = authenticator.clone();
        tokio::spawn(connection::serve(
            stream,
            peer.ip().to_canonical(),
            login,
            config.clone(),
            authenticator,
            room.clone(),
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_alone_is_on_loopback() {
        assert_eq!(resolved("2200").unwrap().to_string(), "127.0.0.1:2200");
        assert_eq!(resolved(":2200").unwrap().to_string(), "127.0.0.1:2200");
    }

    #[test]
    fn a_host_alone_gets_the_default_port() {
        assert_eq!(resolved("0.0.0.0").unwrap().to_string(), "0.0.0.0:2222");
    }
}
