//! The browser's end of the socket. It subscribes to everything again after each reconnection.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use leptos::prelude::*;
use rollcall_model::live::{Reply, Request, Source, Update};

use crate::{browser, pages::route::use_cluster, paths};

#[derive(Default)]
struct Hub {
    socket: Option<browser::Socket>,
    subscriptions: BTreeMap<u32, Rc<dyn Fn(Update)>>,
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
pub fn subscribe(source: impl Fn() -> Option<Source> + 'static, on_update: impl Fn(Update) + 'static) {
    let (cluster, lost) = (use_cluster(), is_console_lost());
    let on_update: Rc<dyn Fn(Update)> = Rc::new(on_update);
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
    let Ok(Reply { id, update }) = serde_json::from_str(&message) else { return };
    if let Some(on_update) = HUB.with_borrow(|hub| hub.subscriptions.get(&id).cloned()) {
        on_update(update);
    }
}

impl Hub {
    fn send(&self, request: &Request) {
        if let (Some(socket), Ok(message)) = (&self.socket, serde_json::to_string(request)) {
            socket.send(&message);
        }
    }
}
