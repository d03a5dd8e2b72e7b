//! The socket over which a tab subscribes to views and logs.
//!
//! Each subscription is a stream, polled only when the socket can take more. So a slow tab queues nothing: it
//! skips the states in between, and gets one update from what it last had to the present.

use std::{collections::HashMap, time::Duration};

use axum::{
    Extension,
    extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade},
    response::{Response, Result},
};
use futures::{
    StreamExt,
    stream::{self, AbortHandle, BoxStream, SelectAll},
};
use rollcall_model::{
    document::Size,
    view::{
        logs::Batch,
        socket::{Reply, Request, Source, Update},
    },
};
use rollcall_reconciler::memory;
use tokio::time::{interval, timeout};

use super::{PING_INTERVAL, view_updates::view_updates};
use crate::server::session::{Session, SessionEnd};

const CLOSE_DEADLINE: Duration = Duration::from_secs(5);
const SEND_DEADLINE: Duration = Duration::from_secs(60);
const MAX_SUBSCRIPTIONS: usize = 32;
const MAX_REQUEST_BYTES: usize = 256 << 10;
/// A subscription keeps its request for as long as it lasts.
const COPIES_OF_REQUEST: usize = 2;
/// The default is 128 kB for each socket, and most requests are far smaller.
const READ_BUFFER_BYTES: usize = 4096;
/// `js/bridge.ts` looks for this code.
const SIGNED_OUT_CLOSE_CODE: u16 = 4401;

pub async fn upgrade(Extension(session): Extension<Session>, socket: WebSocketUpgrade) -> Result<Response> {
    let permit = session.server.sockets.try_open()?;
    let socket = socket
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_message_size(MAX_REQUEST_BYTES)
        .max_frame_size(MAX_REQUEST_BYTES);
    Ok(socket.on_upgrade(async move |mut socket| {
        let _permit = permit;
        let end = tokio::select! {
            _ = serve_subscriptions(&mut socket, &session) => return,
            end = session.until_ended(None) => end,
        };
        let close_frame = match end {
            SessionEnd::SignedOut => Some(CloseFrame { code: SIGNED_OUT_CLOSE_CODE, reason: "".into() }),
            SessionEnd::ServerStopping => None,
        };
        _ = timeout(CLOSE_DEADLINE, socket.send(Message::Close(close_frame))).await;
    }))
}

/// Returns when the tab goes away, stops reading or breaks the protocol, or if there is no memory for a subscription.
async fn serve_subscriptions(socket: &mut WebSocket, session: &Session) -> Option<()> {
    let mut replies = SelectAll::new();
    let mut pings = interval(PING_INTERVAL);
    let mut subscriptions: HashMap<u32, AbortHandle> = HashMap::new();
    while subscriptions.len() <= MAX_SUBSCRIPTIONS {
        let outgoing = tokio::select! {
            Some(reply) = replies.next() => Message::text(serde_json::to_string::<Reply>(&reply).ok()?),
            _ = pings.tick() => Message::Ping(Default::default()),
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                let previous = match serde_json::from_str(&text).ok()? {
                    Request::Subscribe { id, cluster, source } => {
                        let memory = COPIES_OF_REQUEST * (text.len() + Size::of_json(text.as_bytes()).bytes_in_memory());
                        let reservation = memory::VIEWS.reserve(memory).ok()?;
                        let updates = updates(session.clone(), cluster, source).inspect(move |_| _ = &reservation);
                        let (updates, handle) = stream::abortable(updates);
                        replies.push(updates.map(move |update| Reply { id, update }));
                        subscriptions.insert(id, handle)
                    }
                    Request::Unsubscribe { id } => subscriptions.remove(&id),
                };
                if let Some(previous) = previous {
                    previous.abort();
                }
                continue;
            }
        };
        timeout(SEND_DEADLINE, socket.send(outgoing)).await.ok()?.ok()?;
    }
    None
}

fn updates(session: Session, cluster: String, source: Source) -> BoxStream<'static, Update> {
    match source {
        Source::View(topic) => view_updates(session, cluster, topic).boxed(),
        Source::Logs(query, resume) => {
            let batches = async move {
                match session.connect(&cluster).await {
                    Ok((caller, cluster)) => cluster.logs(&caller, *query, resume).left_stream(),
                    Err(problem) => stream::iter([Batch::failed(problem)]).right_stream(),
                }
            };
            stream::once(batches).flatten().map(Update::Logs).boxed()
        }
    }
}
