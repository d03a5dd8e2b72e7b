//! The socket between a terminal and its shell.
//!
//! Input and output are binary messages, and the terminal's size and the shell's ending are JSON. The tab acknowledges
//! each piece of output that it has drawn with an empty binary message.

use std::{pin::pin, time::Duration};

use axum::{
    Extension,
    extract::{
        Query,
        ws::{Message, WebSocket, WebSocketUpgrade},
    },
    response::Response,
};
use futures::{SinkExt, StreamExt};
use rollcall_model::{
    api::{Name, Problem},
    change::debug::NODE_SHELL_CONTAINER,
    view::terminal::ExitStatus,
};
use rollcall_reconciler::Shell;
use serde::Deserialize;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::{Semaphore, mpsc},
    time::timeout,
};

use super::PING_INTERVAL;
use crate::server::session::Session;

const CLOSE_DEADLINE: Duration = Duration::from_secs(5);
const WAITING_PING_INTERVAL: Duration = Duration::from_secs(2);
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// A browser buffers without limit, so output stops while this many pieces wait to be drawn.
const MAX_UNACKNOWLEDGED: usize = 64;
const MAX_QUEUED_INPUTS: usize = 64;

#[derive(Deserialize)]
pub struct ShellTarget {
    cluster: String,
    namespace: String,
    pod: String,
    container: String,
    /// The container has just been added for this shell.
    #[serde(default)]
    debug: bool,
}

pub async fn upgrade(
    Extension(session): Extension<Session>,
    Query(target): Query<ShellTarget>,
    socket: WebSocketUpgrade,
) -> axum::response::Result<Response> {
    let permit = session.server.sockets.try_open()?;
    Ok(socket.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |mut socket| {
            let _permit = permit;
            let ending = run(&mut socket, &session, target).await;
            _ = socket.send(Message::text(json!(ending).to_string())).await;
            _ = socket.close().await;
            // Dropping the socket with an acknowledgement unread would reset the connection, and the tab could lose the ending.
            _ = timeout(CLOSE_DEADLINE, async { while let Some(Ok(_)) = socket.next().await {} }).await;
        },
    ))
}

async fn run(socket: &mut WebSocket, session: &Session, target: ShellTarget) -> ExitStatus {
    let ShellTarget { cluster: context, namespace, pod, container, debug } = target;
    let (caller, cluster) = session.connect(&context).await?;
    let pod = Name { namespace, name: pod };
    let shell = async {
        if debug {
            while_pinging(socket, cluster.until_debugger_runs(&caller, &pod, &container)).await?;
        }
        relay(socket, session, &context, cluster.shell(&caller, &pod, &container).await?).await
    };
    let ending = shell.await;
    if debug
        && container == NODE_SHELL_CONTAINER
        && let Err(problem) = cluster.end_node_shell(&caller, &pod).await
    {
        tracing::warn!(%pod, ?problem, "cannot delete the pod of a node's shell");
        return Err(Problem::NodeShellLeft { pod: pod.to_string() });
    }
    ending
}

/// Keeps proxies from closing the socket while `work` runs, and gives up if the tab has gone.
async fn while_pinging(
    socket: &mut WebSocket,
    work: impl Future<Output = Result<(), Problem>>,
) -> Result<(), Problem> {
    let mut work = pin!(work);
    loop {
        match timeout(WAITING_PING_INTERVAL, &mut work).await {
            Ok(outcome) => return outcome,
            Err(_) => socket.send(Message::Ping(Default::default())).await.map_err(|_| Problem::ShellLost)?,
        }
    }
}

async fn relay(socket: &mut WebSocket, session: &Session, context: &str, shell: Shell) -> ExitStatus {
    let Shell { mut keys, mut screen, mut control, mut revoked } = shell;
    let (mut to_tab, mut from_tab) = socket.split();
    let send_window = Semaphore::new(MAX_UNACKNOWLEDGED);
    // Input waits in a queue, so that a shell which is not reading holds up no acknowledgement.
    let (input_sender, mut input_queue) = mpsc::channel(MAX_QUEUED_INPUTS);
    let read_tab = async {
        while let Some(Ok(message)) = from_tab.next().await {
            match message {
                Message::Binary(bytes) if bytes.is_empty() => {
                    if send_window.available_permits() < MAX_UNACKNOWLEDGED {
                        send_window.add_permits(1);
                    }
                }
                Message::Binary(bytes) => _ = input_sender.send(bytes).await,
                Message::Text(size) => control.resize(serde_json::from_str(&size).ok()?).await,
                _ => {}
            }
        }
        Some(())
    };
    let write_input = async {
        while let Some(bytes) = input_queue.recv().await {
            // A write fails only if the shell has ended, and the end of its output reports that.
            _ = keys.write_all(&bytes).await;
        }
    };
    // This gives `Some` when the output has ended, and `None` when the tab has gone.
    let send_output = async {
        let mut buffer = vec![0; MAX_MESSAGE_BYTES];
        loop {
            let message = match timeout(PING_INTERVAL, screen.read(&mut buffer)).await {
                Ok(Ok(0) | Err(_)) => return Some(()),
                Ok(Ok(length)) => {
                    send_window.acquire().await.ok()?.forget();
                    Message::binary(buffer[..length].to_vec())
                }
                Err(_) => Message::Ping(Default::default()),
            };
            to_tab.send(message).await.ok()?;
        }
    };
    let interruption = tokio::select! {
        output_ended = send_output => output_ended.is_none().then_some(Problem::ShellLost),
        problem = &mut revoked => Some(problem),
        _ = session.until_ended(Some(context)) => Some(Problem::ShellLost),
        _ = read_tab => Some(Problem::ShellLost),
        () = write_input => Some(Problem::ShellLost),
    };
    let Some(problem) = interruption else { return control.ending().await };
    Shell { keys, screen, control, revoked }.hang_up().await;
    Err(problem)
}
