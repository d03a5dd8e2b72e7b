//! The server's end of a terminal's socket. Keys and output are binary messages; sizes and the ending are JSON.

use std::time::Duration;

use axum::{
    Extension,
    extract::{
        Query,
        ws::{Message, WebSocket, WebSocketUpgrade},
    },
    response::Response,
};
use futures::{SinkExt, StreamExt};
use rollcall_model::{problem::Problem, terminal::Ending, view::Name};
use rollcall_reconciler::Shell;
use serde::Deserialize;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::Semaphore,
    time::timeout,
};

use super::{Session, socket::PING_INTERVAL};

const LINGER: Duration = Duration::from_secs(5);
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// How many pieces of output may wait to be drawn. A browser buffers without end, so it has to say when it is ready.
const WINDOW: usize = 64;

#[derive(Deserialize)]
pub struct Place {
    cluster: String,
    namespace: String,
    pod: String,
    container: String,
}

pub async fn upgrade(
    Extension(session): Extension<Session>,
    Query(place): Query<Place>,
    socket: WebSocketUpgrade,
) -> axum::response::Result<Response> {
    let counted = session.console.metrics.open_socket()?;
    Ok(socket.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |mut socket| {
            let _counted = counted;
            let ending = serve(&mut socket, &session, place).await;
            _ = socket.send(Message::text(json!(ending).to_string())).await;
            _ = socket.close().await;
            // Dropping it with a receipt unread would reset the connection, and the tab could lose the ending.
            _ = timeout(LINGER, async { while let Some(Ok(_)) = socket.next().await {} }).await;
        },
    ))
}

async fn serve(
    socket: &mut WebSocket,
    session: &Session,
    Place { cluster: context, namespace, pod, container }: Place,
) -> Ending {
    let (caller, cluster) = session.reach(&context).await?;
    let Shell { mut keys, mut screen, mut control, mut revoked } =
        cluster.shell(&caller, &Name { namespace, name: pod }, &container).await?;
    let ((mut to_tab, mut from_tab), window) = (socket.split(), Semaphore::new(WINDOW));
    // Keys wait in a queue, so that a shell which is not reading holds up no receipt.
    let (typed, mut queue) = tokio::sync::mpsc::channel(WINDOW);
    let listening = async {
        while let Some(Ok(message)) = from_tab.next().await {
            match message {
                Message::Binary(bytes) if bytes.is_empty() => {
                    window.add_permits(usize::from(window.available_permits() < WINDOW))
                }
                Message::Binary(bytes) => _ = typed.send(bytes).await,
                Message::Text(size) => control.resize(serde_json::from_str(&size).ok()?).await,
                _ => {}
            }
        }
        Some(())
    };
    let typing = async {
        while let Some(bytes) = queue.recv().await {
            // If the shell has ended, its screen says so.
            _ = keys.write_all(&bytes).await;
        }
    };
    let showing = async {
        let mut buffer = vec![0; MAX_MESSAGE_BYTES];
        loop {
            let message = match timeout(PING_INTERVAL, screen.read(&mut buffer)).await {
                Ok(Ok(0) | Err(_)) => return Some(()),
                Ok(Ok(length)) => {
                    window.acquire().await.ok()?.forget();
                    Message::binary(buffer[..length].to_vec())
                }
                Err(_) => Message::Ping(Default::default()),
            };
            to_tab.send(message).await.ok()?;
        }
    };
    let cut_off = tokio::select! {
        shown = showing => shown.is_none().then_some(Problem::ShellLost),
        problem = &mut revoked => Some(problem),
        _ = session.until_ended(Some(&context)) => Some(Problem::ShellLost),
        _ = listening => Some(Problem::ShellLost),
        () = typing => Some(Problem::ShellLost),
    };
    let Some(problem) = cut_off else { return control.ending().await };
    Shell { keys, screen, control, revoked }.hang_up().await;
    Err(problem)
}
