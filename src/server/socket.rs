//! The server's end of a tab's socket.
//!
//! Each subscription is a stream, polled only when the socket can take more. So a slow tab queues nothing: it
//! skips the states in between, and gets one update from what it last had to the present.

use std::{collections::HashMap, time::Duration};

use axum::{
    Extension,
    extract::ws::{Message, WebSocket, WebSocketUpgrade},
    response::Response,
};
use futures::{
    Stream, StreamExt,
    stream::{self, AbortHandle, BoxStream, SelectAll},
};
use rollcall_model::{
    live::{Reply, Request, Source, Update},
    logs::Batch,
    view::Topic,
};
use serde_json::Value;
use tokio::time::{Instant, sleep_until, timeout};

use super::Session;

/// The least time between two updates of one view.
const COALESCE: Duration = Duration::from_millis(100);
const MAX_SUBSCRIPTIONS: usize = 32;
const MAX_REQUEST_BYTES: usize = 256 << 10;

pub async fn upgrade(Extension(session): Extension<Session>, socket: WebSocketUpgrade) -> Response {
    socket
        .max_message_size(MAX_REQUEST_BYTES)
        .on_upgrade(async move |socket| _ = serve(socket, session).await)
}

/// Ends when the tab goes away or breaks the protocol.
async fn serve(mut socket: WebSocket, session: Session) -> Option<()> {
    let mut replies = SelectAll::new();
    let mut subscriptions: HashMap<u32, AbortHandle> = HashMap::new();
    while subscriptions.len() <= MAX_SUBSCRIPTIONS {
        tokio::select! {
            Some(reply) = replies.next() => {
                socket.send(Message::text(serde_json::to_string::<Reply>(&reply).ok()?)).await.ok()?;
            }
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                let ended = match serde_json::from_str(&text).ok()? {
                    Request::Subscribe { id, cluster, source } => {
                        let (updates, handle) = stream::abortable(updates(&session, cluster, source));
                        replies.push(updates.map(move |update| Reply { id, update }));
                        subscriptions.insert(id, handle)
                    }
                    Request::Unsubscribe { id } => subscriptions.remove(&id),
                };
                ended.inspect(AbortHandle::abort);
            }
        }
    }
    None
}

fn updates(session: &Session, cluster: String, source: Source) -> BoxStream<'static, Update> {
    match (source, session.cluster(&cluster)) {
        (Source::View(topic), _) => view_updates(session.clone(), cluster, topic).boxed(),
        (Source::Logs(query, resume), Ok(cluster)) => {
            cluster.logs(&session.caller, *query, resume).map(Update::Logs).boxed()
        }
        (Source::Logs(..), Err(problem)) => stream::iter([Update::Logs(Batch::failed(problem))]).boxed(),
    }
}

fn view_updates(session: Session, cluster: String, topic: Topic) -> impl Stream<Item = Update> {
    let changes = session.cluster(&cluster).ok().map(|cluster| cluster.changes());
    let patience = if topic.is_timed() { Duration::from_secs(1) } else { Duration::MAX };
    let ticks = stream::unfold((changes, Instant::now()), move |(mut changes, last)| async move {
        timeout(patience, changes.as_mut()?.changed()).await.unwrap_or(Ok(())).ok()?;
        sleep_until(last + COALESCE).await;
        changes.as_mut()?.mark_unchanged();
        Some(((), (changes, Instant::now())))
    });
    let mut sent: Option<Value> = None;
    stream::iter([()]).chain(ticks).filter_map(move |()| {
        let current = session.view(&cluster, &topic);
        let update = Update::between(sent.as_ref(), &current);
        sent = Some(current);
        std::future::ready(update)
    })
}
