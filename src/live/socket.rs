//! The browser's end of the socket. It subscribes to everything again after each reconnection.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use leptos::prelude::*;
use rollcall_model::live::{Reply, Request, Source};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{browser, paths, routes::use_cluster};

type Receiver = Rc<dyn Fn(&str)>;

#[derive(Default)]
struct Hub {
    socket: Option<browser::Socket>,
    subscriptions: BTreeMap<u32, Receiver>,
    last_id: u32,
}

thread_local! {
    static HUB: RefCell<Hub> = RefCell::default();
}

#[derive(Clone, Copy)]
struct Lost {
    lost: RwSignal<bool>,
    signed_out: RwSignal<bool>,
}

pub(super) fn connect() {
    let (lost, signed_out) = (RwSignal::new(false), RwSignal::new(false));
    provide_context(Lost { lost, signed_out });
    Effect::new(move || {
        let on_status = browser::callback(move |status| {
            lost.set(status != "open");
            // The attempts that follow are refused, and a browser does not say why.
            signed_out.set(status == "signed-out" || status == "closed" && signed_out.get_untracked());
        });
        let socket =
            browser::open_socket(&paths::at(paths::LIVE_SOCKET), on_status, browser::callback(deliver));
        HUB.with_borrow_mut(|hub| hub.socket = Some(socket));
    });
}

pub fn is_console_lost() -> Signal<bool> {
    use_context().map_or(false.into(), |Lost { lost, .. }| lost.into())
}

pub fn is_signed_out() -> Signal<bool> {
    use_context().map_or(false.into(), |Lost { signed_out, .. }| signed_out.into())
}

/// Each new source gets a new id, so that no late reply to the last one is taken for its own. `source` is
/// asked again each time that the socket opens.
pub fn subscribe<U: DeserializeOwned>(
    source: impl Fn() -> Option<Source> + 'static,
    on_update: impl Fn(U) + 'static,
) {
    let (cluster, lost) = (use_cluster(), is_console_lost());
    let on_update: Receiver = Rc::new(move |message| {
        _ = serde_json::from_str(message).map(|Reply { update, .. }| on_update(update))
    });
    Effect::new(move || {
        let Some(source) = source().filter(|_| !lost.get()) else { return };
        let id = HUB.with_borrow_mut(|hub| {
            hub.last_id += 1;
            hub.send(&Request::Subscribe { id: hub.last_id, cluster: cluster.clone(), source });
            hub.subscriptions.insert(hub.last_id, Rc::clone(&on_update));
            hub.last_id
        });
        on_cleanup(move || {
            HUB.with_borrow_mut(|hub| {
                hub.subscriptions.remove(&id);
                hub.send(&Request::Unsubscribe { id });
            });
        });
    });
}

fn deliver(message: String) {
    let Ok(Reply { id, update: IgnoredAny }) = serde_json::from_str(&message) else { return };
    if let Some(on_update) = HUB.with_borrow(|hub| hub.subscriptions.get(&id).cloned()) {
        on_update(&message);
    }
}

impl Hub {
    fn send(&self, request: &Request) {
        if let (Some(socket), Ok(message)) = (&self.socket, serde_json::to_string(request)) {
            socket.send(&message);
        }
    }
}
