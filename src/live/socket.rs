//! The browser's end of the socket. It subscribes to everything again after each reconnection.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use leptos::prelude::*;
use rollcall_model::view::socket::{Reply, Request, Source};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{browser, paths};

type MessageHandler = Rc<dyn Fn(&str)>;

#[derive(Default)]
struct SocketClient {
    socket: Option<browser::Socket>,
    subscriptions: BTreeMap<u32, MessageHandler>,
    last_id: u32,
}

thread_local! {
    static CLIENT: RefCell<SocketClient> = RefCell::default();
}

#[derive(Clone, Copy, PartialEq)]
pub enum SocketState {
    /// This is also the state before the first connection, so that a page does not start with a warning.
    Open,
    Lost,
    SignedOut,
}

impl SocketState {
    /// The state after `js/bridge.ts` has reported `status`.
    fn after(self, status: &str) -> Self {
        match status {
            "open" => Self::Open,
            "signed-out" => Self::SignedOut,
            // Every attempt after a sign-out is refused too, and the browser does not say why.
            _ if self == Self::SignedOut => Self::SignedOut,
            _ => Self::Lost,
        }
    }
}

pub(super) fn connect() {
    let state = RwSignal::new(SocketState::Open);
    provide_context(state);
    Effect::new(move || {
        let on_status = browser::callback(move |status| state.update(|state| *state = state.after(&status)));
        let socket =
            browser::open_socket(&paths::at(paths::LIVE_SOCKET), on_status, browser::callback(deliver));
        CLIENT.with_borrow_mut(|client| client.socket = Some(socket));
    });
}

pub fn use_socket_state() -> Signal<SocketState> {
    use_context::<RwSignal<SocketState>>().map_or(Signal::stored(SocketState::Open), Signal::from)
}

/// Calls `on_update` with each update from `source`, which is evaluated again whenever the socket opens. Each new
/// source gets a new id, so that a late reply to the previous source is not taken for its own.
pub fn subscribe<U: DeserializeOwned>(
    cluster: String,
    source: impl Fn() -> Option<Source> + 'static,
    on_update: impl Fn(U) + 'static,
) {
    let state = use_socket_state();
    let on_update: MessageHandler = Rc::new(move |message| {
        if let Ok(Reply { update, .. }) = serde_json::from_str(message) {
            on_update(update);
        }
    });
    Effect::new(move || {
        let Some(source) = source() else { return };
        if state.get() != SocketState::Open {
            return;
        }
        let id = CLIENT.with_borrow_mut(|client| {
            client.last_id += 1;
            client.send(&Request::Subscribe { id: client.last_id, cluster: cluster.clone(), source });
            client.subscriptions.insert(client.last_id, Rc::clone(&on_update));
            client.last_id
        });
        on_cleanup(move || {
            CLIENT.with_borrow_mut(|client| {
                client.subscriptions.remove(&id);
                client.send(&Request::Unsubscribe { id });
            });
        });
    });
}

fn deliver(message: String) {
    let Ok(Reply { id, update: IgnoredAny }) = serde_json::from_str(&message) else { return };
    if let Some(on_update) = CLIENT.with_borrow(|client| client.subscriptions.get(&id).cloned()) {
        on_update(&message);
    }
}

impl SocketClient {
    fn send(&self, request: &Request) {
        if let (Some(socket), Ok(message)) = (&self.socket, serde_json::to_string(request)) {
            socket.send(&message);
        }
    }
}
