//! An SSH client with a terminal of its own.

use crate::pty::{PATIENCE, emulator};
use russh::client::{self, Handle, Msg};
use russh::{Channel, ChannelMsg};
use std::sync::Arc;

pub struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(
        &mut self,
        _: &russh::keys::PublicKeyOrCertificate,
    ) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

/// With a small window and no queue, a student who is not read from stalls as a real one would.
pub async fn connect(port: u16) -> Handle<Trusting> {
    let mut config = client::Config::default();
    (config.window_size, config.maximum_packet_size, config.channel_buffer_size, config.nodelay) =
        (16 << 10, 8 << 10, 4, true);
    client::connect(Arc::new(config), ("127.0.0.1", port), Trusting).await.unwrap()
}

pub async fn log_in(port: u16, name: &str, passcode: &str) -> Handle<Trusting> {
    let mut connection = connect(port).await;
    assert!(connection.authenticate_password(name, passcode).await.unwrap().success());
    connection
}

pub struct Student {
    connection: Handle<Trusting>,
    channel: Channel<Msg>,
    pub parser: vt100::Parser,
    pub received: usize,
}

impl Student {
    pub async fn join(
        port: u16,
        name: &str,
        passcode: &str,
        [columns, rows]: [u16; 2],
        variables: &[(&str, &str)],
    ) -> Self {
        let connection = log_in(port, name, passcode).await;
        let channel = connection.channel_open_session().await.unwrap();
        channel.request_pty(false, "xterm-256color", columns.into(), rows.into(), 0, 0, &[]).await.unwrap();
        for (name, value) in variables {
            channel.set_env(false, *name, *value).await.unwrap();
        }
        channel.request_shell(false).await.unwrap();
        Self { connection, channel, parser: emulator([columns, rows]), received: 0 }
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    pub async fn send(&mut self, keys: &str) -> &mut Self {
        self.channel.data_bytes(keys.to_owned()).await.unwrap();
        self
    }

    /// False once the channel has closed.
    pub async fn read(&mut self) -> bool {
        let message = tokio::time::timeout(PATIENCE, self.channel.wait())
            .await
            .unwrap_or_else(|_| panic!("waited in vain on:\n{}", self.text()));
        if let Some(ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. }) = &message {
            self.parser.process(data);
            self.received += data.len();
        }
        message.is_some()
    }

    pub async fn until(&mut self, holds: impl Fn(&str) -> bool) -> &mut Self {
        while !holds(&self.text()) {
            assert!(self.read().await, "closed on:\n{}", self.text());
        }
        self
    }

    pub async fn shows(&mut self, wanted: &str) -> &mut Self {
        self.until(|text| text.contains(wanted)).await
    }

    pub async fn is_sent_away(&mut self, why: &str) {
        while self.read().await {}
        assert!(self.text().contains(why), "{}", self.text());
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
    }

    pub async fn drop_connection(self) {
        self.connection.disconnect(russh::Disconnect::ConnectionLost, "", "").await.unwrap();
    }
}
