//! The browser's end of the socket. It subscribes to everything again after each reconnection.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use leptos::prelude::*;
use rollcall_model::live::{Reply, Request, Source, Update};

use crate::{browser, pages::route::use_cluster, paths};

struct Subscription {
    request: Request,
    on_update: Rc<dyn Fn(Update)>,
}

#[derive(Default)]
struct Hub {
    socket: Option<browser::Socket>,
    subscriptions: BTreeMap<u32, Subscription>,
    last_id: u32,
}

thread_local! {
    static HUB: RefCell<Hub> = RefCell::default();
}

#[derive(Clone, Copy)]
struct Lost(RwSignal<bool>);

pub(super) fn connect() {
    let lost = RwSignal::new(false);
    provide_context(Lost(lost));
    Effect::new(move || {
        let on_status = browser::callback(move |status| {
            lost.set(status != "open");
            HUB.with_borrow(|hub| hub.subscriptions.values().for_each(|known| hub.send(&known.request)));
        });
        let socket = browser::open_socket(paths::LIVE_SOCKET, on_status, browser::callback(deliver));
        HUB.with_borrow_mut(|hub| hub.socket = Some(socket));
    });
}

pub fn is_console_lost() -> Signal<bool> {
    use_context().map_or(false.into(), |Lost(lost)| lost.into())
}

/// Each new source gets a new id, so that no late reply to the last one is taken for its own.
pub fn subscribe(source: impl Fn() -> Option<Source> + 'static, on_update: impl Fn(Update) + 'static) {
    let cluster = use_cluster();
    let on_update: Rc<dyn Fn(Update)> = Rc::new(on_update);
    Effect::new(move || {
        let Some(source) = source() else { return };
        let id = HUB.with_borrow_mut(|hub| {
            hub.last_id += 1;
            let request = Request::Subscribe { id: hub.last_id, cluster: cluster.clone(), source };
            hub.send(&request);
            hub.subscriptions.insert(hub.last_id, Subscription { request, on_update: Rc::clone(&on_update) });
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
    if let Some(on_update) = HUB.with_borrow(|hub| Some(Rc::clone(&hub.subscriptions.get(&id)?.on_update))) {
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
