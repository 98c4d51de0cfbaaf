//! An SSH client with a terminal of its own, for a server on loopback.

use crate::emulator::{Emulator, Model};
use crate::pty::is_restored;
use crate::wait::{LONG_TIMEOUT, TIMEOUT, in_time};
use russh::client::{self, Handle, Msg};
use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, ChannelMsg, Disconnect};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Instant;
use tokio::net::TcpSocket;

pub struct AcceptAnyHostKey;

impl client::Handler for AcceptAnyHostKey {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

pub type Connection = Handle<AcceptAnyHostKey>;

/// With a small window and no queue, a student who is not read from stalls as a real one would.
pub async fn connect(port: u16) -> Connection {
    connect_from(Ipv4Addr::LOCALHOST, port).await
}

/// Linux has every address from 127.0.0.1 up on loopback.
pub async fn connect_from(address: Ipv4Addr, port: u16) -> Connection {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((address, 0).into()).unwrap();
    let stream = in_time(socket.connect((Ipv4Addr::LOCALHOST, port).into())).await.unwrap();
    stream.set_nodelay(true).unwrap();
    let mut config = client::Config::default();
    config.window_size = 16 << 10;
    config.maximum_packet_size = 8 << 10;
    config.channel_buffer_size = 4;
    in_time(client::connect_stream(Arc::new(config), stream, AcceptAnyHostKey)).await.unwrap()
}

pub async fn is_passcode_accepted(connection: &mut Connection, name: &str, passcode: &str) -> bool {
    in_time(connection.authenticate_password(name, passcode)).await.unwrap().success()
}

pub async fn log_in(port: u16, name: &str, passcode: &str) -> Connection {
    let mut connection = connect(port).await;
    assert!(is_passcode_accepted(&mut connection, name, passcode).await, "{name} cannot log in");
    connection
}

pub struct Student {
    pub bytes_received: usize,
    pub terminal: Emulator,
    connection: Connection,
    channel: Channel<Msg>,
}

impl Student {
    pub async fn join(
        port: u16,
        name: &str,
        passcode: &str,
        size: [u16; 2],
        variables: &[(&str, &str)],
    ) -> Self {
        Self::join_from(Model::Mute, port, name, passcode, size, variables).await
    }

    pub async fn join_from(
        model: Model,
        port: u16,
        name: &str,
        passcode: &str,
        size: [u16; 2],
        variables: &[(&str, &str)],
    ) -> Self {
        Self::sit_down(log_in(port, name, passcode).await, model, size, variables).await
    }

    /// On a connection that has logged in.
    pub async fn sit_down(
        connection: Connection,
        model: Model,
        size: [u16; 2],
        variables: &[(&str, &str)],
    ) -> Self {
        let channel = in_time(connection.channel_open_session()).await.unwrap();
        let [columns, rows] = size.map(u32::from);
        in_time(channel.request_pty(false, "xterm-256color", columns, rows, 0, 0, &[])).await.unwrap();
        for (name, value) in variables {
            in_time(channel.set_env(false, *name, *value)).await.unwrap();
        }
        in_time(channel.request_shell(false)).await.unwrap();
        Self { bytes_received: 0, connection, channel, terminal: Emulator::new(model, size) }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    pub async fn send(&mut self, keys: &str) {
        in_time(self.channel.data_bytes(keys.to_owned())).await.unwrap();
    }

    /// Takes one message, on the way to `what`. False once the channel has closed.
    pub async fn read(&mut self, what: &str) -> bool {
        let Ok(message) = tokio::time::timeout(TIMEOUT, self.channel.wait()).await else {
            panic!("waited in vain for {what} on:\n{}", self.text());
        };
        if let Some(ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. }) = &message {
            let replies = self.terminal.process(data);
            if !replies.is_empty() {
                // The channel may have closed.
                let _ = self.channel.data_bytes(replies).await;
            }
            self.bytes_received += data.len();
        }
        message.is_some()
    }

    pub async fn wait_until(&mut self, what: &str, holds: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + LONG_TIMEOUT;
        while !holds(&self.text()) {
            assert!(Instant::now() < deadline, "waited in vain for {what} on:\n{}", self.text());
            let is_open = self.read(what).await;
            assert!(is_open, "the channel closed before {what} on:\n{}", self.text());
        }
    }

    /// Waits until `text` is on the screen.
    pub async fn shows(&mut self, text: &str) {
        self.wait_until(&format!("{text:?}"), |screen| screen.contains(text)).await;
    }

    /// Waits until `text` is not on the screen.
    pub async fn hides(&mut self, text: &str) {
        self.wait_until(&format!("{text:?} to go"), |screen| !screen.contains(text)).await;
    }

    /// Waits until a frame with pictures has come whole, with `text` in it.
    pub async fn shows_in_pixels(&mut self, text: &str) {
        while self.terminal.picture_frames == 0 || self.terminal.is_mid_frame || !self.text().contains(text) {
            assert!(self.read("pictures").await, "the channel closed before any picture");
        }
    }

    /// The server closes the channel, having restored the terminal and said why.
    pub async fn assert_sent_away(&mut self, reason: &str) {
        let deadline = Instant::now() + LONG_TIMEOUT;
        while self.read("the channel to close").await {
            assert!(Instant::now() < deadline, "the channel never closed on:\n{}", self.text());
        }
        assert!(self.text().contains(reason), "{reason:?} is not on:\n{}", self.text());
        assert!(is_restored(self.screen()), "the terminal is not restored");
    }

    pub async fn drop_connection(self) {
        in_time(self.connection.disconnect(Disconnect::ConnectionLost, "", "")).await.unwrap();
    }
}
