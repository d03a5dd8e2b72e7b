//! The server's end of a tab's socket.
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
    Stream, StreamExt,
    stream::{self, AbortHandle, BoxStream, SelectAll},
};
use rollcall_model::{
    live::{Reply, Request, Source, Update},
    logs::Batch,
    view::Topic,
};
use rollcall_reconciler::Frame;
use tokio::{
    sync::watch,
    time::{interval, sleep, sleep_until, timeout},
};

use super::{Session, session::Ended};

/// The most time between two looks at a view. Each look keeps its access reviews fresh.
const RECHECK: Duration = Duration::from_secs(5);
/// Proxies close a socket that is silent for a minute.
pub const PING_INTERVAL: Duration = Duration::from_secs(20);
const SEND_DEADLINE: Duration = Duration::from_secs(60);
const MAX_SUBSCRIPTIONS: usize = 32;
const MAX_REQUEST_BYTES: usize = 256 << 10;
/// `js/bridge.ts` knows it.
const SIGNED_OUT: u16 = 4401;

pub async fn upgrade(Extension(session): Extension<Session>, socket: WebSocketUpgrade) -> Result<Response> {
    let counted = session.console.metrics.open_socket()?;
    // Each socket would otherwise start with 128 kB to read into.
    Ok(socket
        .read_buffer_size(4096)
        .max_message_size(MAX_REQUEST_BYTES)
        .max_frame_size(MAX_REQUEST_BYTES)
        .on_upgrade(async move |mut socket| {
            let _counted = counted;
            let ended = tokio::select! {
                _ = serve(&mut socket, &session) => return,
                ended = session.until_ended(None) => ended,
            };
            let frame =
                (ended == Ended::SignedOut).then(|| CloseFrame { code: SIGNED_OUT, reason: "".into() });
            _ = timeout(RECHECK, socket.send(Message::Close(frame))).await;
        }))
}

/// Ends when the tab goes away, stops reading or breaks the protocol.
async fn serve(socket: &mut WebSocket, session: &Session) -> Option<()> {
    let (mut replies, mut pings) = (SelectAll::new(), interval(PING_INTERVAL));
    let mut subscriptions: HashMap<u32, AbortHandle> = HashMap::new();
    while subscriptions.len() <= MAX_SUBSCRIPTIONS {
        let outgoing = tokio::select! {
            Some(reply) = replies.next() => Message::text(serde_json::to_string::<Reply>(&reply).ok()?),
            _ = pings.tick() => Message::Ping(Default::default()),
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                let ended = match serde_json::from_str(&text).ok()? {
                    Request::Subscribe { id, cluster, source } => {
                        let (updates, handle) = stream::abortable(updates(session.clone(), cluster, source));
                        replies.push(updates.map(move |update| Reply { id, update }));
                        subscriptions.insert(id, handle)
                    }
                    Request::Unsubscribe { id } => subscriptions.remove(&id),
                };
                ended.inspect(AbortHandle::abort);
                continue;
            }
        };
        timeout(SEND_DEADLINE, socket.send(outgoing)).await.ok()?.ok()?;
    }
    None
}

fn updates(session: Session, cluster: String, source: Source) -> BoxStream<'static, Update> {
    match source {
        Source::View(topic) => {
            LiveView { session, cluster, topic, changes: None, sent: None }.updates().boxed()
        }
        Source::Logs(query, resume) => {
            let batches = async move {
                match session.reach(&cluster).await {
                    Ok((caller, cluster)) => cluster.logs(&caller, *query, resume).left_stream(),
                    Err(problem) => stream::iter([Batch::failed(problem)]).right_stream(),
                }
            };
            stream::once(batches).flatten().map(Update::Logs).boxed()
        }
    }
}

struct LiveView {
    session: Session,
    cluster: String,
    topic: Topic,
    /// `None` until the cluster is connected.
    changes: Option<watch::Receiver<()>>,
    sent: Option<Frame>,
}

impl LiveView {
    fn updates(self) -> impl Stream<Item = Update> {
        stream::unfold(self, async |mut view| {
            loop {
                view.until_stale().await;
                view.changes = view.session.changes(&view.cluster);
                let current = view.session.frame(&view.cluster, &view.topic);
                let update = current.delta_from(view.sent.as_ref()).map(Update::View);
                view.sent = Some(current);
                if let Some(update) = update {
                    return Some((update, view));
                }
            }
        })
    }

    async fn until_stale(&mut self) {
        let Some(sent) = &self.sent else { return };
        let patience = if self.topic.is_timed() { Duration::from_secs(1) } else { RECHECK };
        match &mut self.changes {
            _ if sent.is_behind => {}
            Some(changes) => _ = timeout(patience, changes.changed()).await,
            None => sleep(Duration::from_millis(300)).await,
        }
        sleep_until(sent.rests_until).await;
    }
}
