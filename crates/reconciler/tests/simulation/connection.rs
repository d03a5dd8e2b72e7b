//! The way from one part of a console to the API server, on which the faults strike.

use std::{collections::HashMap, future::pending, io, sync::Arc, time::Duration};

use bytes::Bytes;
use futures::{StreamExt, stream, stream::BoxStream};
use http::{Request, Response};
use http_body::Frame;
use http_body_util::StreamBody;
use kube::{Client, client::Body};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    api_server::{Address, ApiServer, status},
    faults::{Fault, Schedule},
};

const LATENCY: Duration = Duration::from_millis(5);

type Answer = Response<StreamBody<BoxStream<'static, io::Result<Frame<Bytes>>>>>;

struct Connection {
    server: Arc<Mutex<ApiServer>>,
    schedule: Arc<Schedule>,
    console: usize,
    name: String,
    /// Holds the time before which a method and path may not be asked for again.
    throttled: Mutex<HashMap<String, Instant>>,
}

pub fn client(
    server: &Arc<Mutex<ApiServer>>,
    schedule: &Arc<Schedule>,
    console: usize,
    name: String,
) -> Client {
    let (server, schedule) = (Arc::clone(server), Arc::clone(schedule));
    let connection = Arc::new(Connection { server, schedule, console, name, throttled: Mutex::default() });
    Client::new(tower::service_fn(move |request| Arc::clone(&connection).send(request)), "default")
}

impl Connection {
    async fn send(self: Arc<Self>, request: Request<Body>) -> io::Result<Answer> {
        let (head, body) = request.into_parts();
        let (method, address) = (head.method.as_str(), Address::of(&head.uri));
        let request_name = format!("{method} {}", head.uri.path());
        if self.throttled.lock().get(&request_name).is_some_and(|until| Instant::now() < *until) {
            self.server.lock().note_broken(format!("{} ignored Retry-After on {request_name}", self.name));
        }
        let is_watch = address.query.contains_key("watch");
        let applies = |fault| match fault {
            Fault::ForbiddenWrites | Fault::LostAnswers => method != "GET",
            Fault::SilentWatches | Fault::ExpiredWatches | Fault::Restart => false,
            _ => true,
        };
        let window = self.schedule.next(self.console, &address.resource, applies);
        let fault = window.filter(|window| window.from <= Instant::now()).map(|window| window.fault);
        let latency =
            if let Some(Fault::Slow(seconds)) = fault { Duration::from_secs(seconds) } else { LATENCY };
        sleep(latency).await;
        let (code, answer) = match fault {
            Some(Fault::InternalError) => status(500),
            Some(Fault::Forbidden | Fault::ForbiddenWrites) => status(403),
            Some(Fault::Unreachable) => return Err(io::ErrorKind::ConnectionRefused.into()),
            Some(Fault::Silence) => pending().await,
            Some(Fault::Throttled(seconds)) => {
                // A request that was on its way before the refusal arrived is no offence.
                sleep(LATENCY).await;
                self.throttled.lock().insert(request_name, Instant::now() + Duration::from_secs(seconds));
                let mut refusal = whole(status(429));
                refusal.headers_mut().insert("retry-after", seconds.into());
                return Ok(refusal);
            }
            _ if is_watch => return Ok(self.watch(address)),
            _ => {
                let body = serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default();
                self.server.lock().answer(&self.name, method, &address, body)
            }
        };
        if latency > LATENCY {
            sleep(latency).await;
        }
        Ok(whole(if fault == Some(Fault::LostAnswers) { status(500) } else { (code, answer) }))
    }

    /// Brings the changes until the request's time is up or a fault strikes.
    fn watch(&self, address: Address) -> Answer {
        let strikes_watches = |fault| {
            !matches!(fault, Fault::ForbiddenWrites | Fault::LostAnswers | Fault::Slow(_) | Fault::Restart)
        };
        let time_is_up =
            Instant::now() + Duration::from_secs(address.query["timeoutSeconds"].parse().unwrap());
        let window = self.schedule.next(self.console, &address.resource, strikes_watches);
        let window = window.filter(|window| window.from < time_is_up);
        let ends = window.map_or(time_is_up, |window| window.from);
        let ending = match window.map(|window| window.fault) {
            None => stream::empty().boxed(),
            Some(Fault::Silence | Fault::SilentWatches) => stream::pending().boxed(),
            Some(Fault::ExpiredWatches) => {
                let expired = format!("{}\n", json!({ "type": "ERROR", "object": status(410).1 }));
                stream::iter([Ok(Frame::data(expired.into()))]).boxed()
            }
            Some(_) => stream::iter([Err(io::ErrorKind::ConnectionReset.into())]).boxed(),
        };
        let version: usize = address.query["resourceVersion"].parse().unwrap();
        let changes = self.server.lock().changes(&address.resource);
        let state = (Arc::clone(&self.server), address, version, changes);
        let events = stream::unfold(state, move |(server, address, mut version, mut changes)| async move {
            while Instant::now() < ends {
                let events = server.lock().events_since(&address, &mut version);
                if !events.is_empty() {
                    return Some((Ok(Frame::data(events)), (server, address, version, changes)));
                }
                _ = timeout_at(ends, changes.changed()).await;
            }
            None
        });
        Response::new(StreamBody::new(events.chain(ending).boxed()))
    }
}

fn whole((code, body): (u16, Value)) -> Answer {
    let body = stream::iter([Ok(Frame::data(body.to_string().into()))]).boxed();
    Response::builder().status(code).body(StreamBody::new(body)).unwrap()
}
