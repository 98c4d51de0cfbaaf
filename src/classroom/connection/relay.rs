//! What is written to a student's channel: a session's frames, or a refusal.

use super::TIME_TO_LEAVE;
use crate::classroom::bandwidth::Bandwidth;
use crate::classroom::room::Room;
use crate::host::{Event, Output, Post};
use russh::ChannelWriteHalf;
use russh::server::{Handle, Msg};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};

/// Silence is no reason to drop a student. Failing to answer a probe in time is.
const PROBE_INTERVAL: Duration = Duration::from_secs(15);
const TIME_TO_ANSWER: Duration = Duration::from_secs(40);

/// SSH's number for standard error.
const STDERR: u32 = 1;
const SUCCESS_STATUS: u32 = 0;
const REFUSED_STATUS: u32 = 1;

/// Carries a session's frames from its thread to the client.
pub(super) struct Relay {
    pub channel: ChannelWriteHalf<Msg>,
    pub client: Handle,
    pub frames: mpsc::UnboundedReceiver<Output>,
    /// Its sender is dropped when the session ends.
    pub session_ended: oneshot::Receiver<()>,
    /// To the session.
    pub post: Post,
    /// Tells the room that there may be bytes still to send.
    pub presence: Arc<()>,
    pub room: Arc<Room>,
}

impl Relay {
    pub async fn run(self) {
        tokio::select! {
            () = send_frames(&self.channel, self.frames, &self.post, &self.room.bandwidth) => {}
            () = until_unresponsive(self.client) => (self.post)(Event::Closed),
            () = until_too_late(self.session_ended) => {}
        }
        drop(self.presence);
    }
}

/// Waiting here, on the room's cap or the client's window, is what makes a session skip frames.
async fn send_frames(
    channel: &ChannelWriteHalf<Msg>,
    mut frames: mpsc::UnboundedReceiver<Output>,
    post: &Post,
    bandwidth: &Bandwidth,
) {
    while let Some(frame) = frames.recv().await {
        let wait = if frame.has_pictures {
            bandwidth.reserve(frame.bytes.len(), Instant::now())
        } else {
            Duration::ZERO
        };
        if !wait.is_zero() {
            sleep(wait).await;
        }
        match channel.data_bytes(frame.bytes).await {
            Ok(()) => post(Event::Flushed),
            Err(_) => post(Event::Closed),
        }
    }
    hang_up(channel, SUCCESS_STATUS).await;
}

/// Ends once the client has failed to answer.
async fn until_unresponsive(client: Handle) {
    sleep(PROBE_INTERVAL).await;
    while answers(&client, TIME_TO_ANSWER).await {
        sleep(PROBE_INTERVAL).await;
    }
}

/// The probe is a request that every client refuses, since russh offers no way to send a keep-alive from
/// outside; a refusal is answer enough.
pub(super) async fn answers(client: &Handle, patience: Duration) -> bool {
    timeout(patience, client.cancel_forward_tcpip(String::new(), 0)).await.is_ok()
}

/// A student who has stopped reading must not hold the connection open once the session has ended.
async fn until_too_late(session_ended: oneshot::Receiver<()>) {
    let _ = session_ended.await;
    sleep(TIME_TO_LEAVE).await;
}

pub(super) async fn send_refusal(channel: ChannelWriteHalf<Msg>, reason: String) {
    let _ = channel.extended_data_bytes(STDERR, format!("{reason}\r\n")).await;
    hang_up(&channel, REFUSED_STATUS).await;
}

async fn hang_up(channel: &ChannelWriteHalf<Msg>, status: u32) {
    let _ = channel.exit_status(status).await;
    let _ = channel.eof().await;
    let _ = channel.close().await;
}
