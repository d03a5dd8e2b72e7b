//! The sandbox's network. The API server reaches nodes, pods and Services through a proxy on a Unix socket, as it
//! does on a cluster with Konnectivity. So they can have addresses of their own without a change to the host's
//! routes, and an address that is not listed here leads nowhere.

use std::{
    collections::HashMap,
    fs::File,
    io,
    net::{Ipv4Addr, SocketAddr},
    os::fd::AsFd,
    path::Path,
    sync::Arc,
};

use parking_lot::RwLock;
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional},
    net::{TcpSocket, TcpStream, UnixListener, UnixStream},
    task::JoinSet,
};

#[derive(Clone)]
pub enum Route {
    /// Leads to this port of the host's loopback, whichever port was asked for. A server that simulates many hosts
    /// tells them apart by the connection's source address.
    Loopback { port: u16, from: Ipv4Addr },
    /// Leads into this network namespace, with the address unchanged.
    Namespace(Arc<File>),
}

/// The route to each host.
#[derive(Clone, Default)]
pub struct Network(Arc<RwLock<HashMap<String, Route>>>);

impl Network {
    /// The contents of the API server's `--egress-selector-config-file`.
    pub fn configuration(socket: &Path) -> Value {
        let connection =
            json!({ "proxyProtocol": "HTTPConnect", "transport": { "uds": { "udsName": socket } } });
        json!({
            "apiVersion": "apiserver.k8s.io/v1beta1",
            "kind": "EgressSelectorConfiguration",
            "egressSelections": [{ "name": "cluster", "connection": connection }],
        })
    }

    pub fn add(&self, host: &str, route: Route) {
        self.0.write().insert(host.into(), route);
    }

    pub async fn serve(self, listener: UnixListener) {
        relay_each(|| listener.accept(), |client| self.clone().tunnel(client)).await;
    }

    async fn tunnel(self, client: UnixStream) -> io::Result<()> {
        let (mut client, mut head) = (BufReader::new(client), String::new());
        while client.read_line(&mut head).await? > "\r\n".len() {}
        match self.connect(head.split(' ').nth(1).unwrap_or_default()).await {
            Ok(mut upstream) => {
                upstream.set_nodelay(true)?;
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                copy_bidirectional(&mut client, &mut upstream).await.map(drop)
            }
            Err(_) => client.write_all(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n").await,
        }
    }

    async fn connect(&self, address: &str) -> io::Result<TcpStream> {
        let route = address.rsplit_once(':').and_then(|(host, _)| self.0.read().get(host).cloned());
        match route.ok_or(io::ErrorKind::HostUnreachable)? {
            Route::Loopback { port, from } => {
                let socket = TcpSocket::new_v4()?;
                socket.bind((from, 0).into())?;
                socket.connect((Ipv4Addr::LOCALHOST, port).into()).await
            }
            Route::Namespace(namespace) => {
                socket_in(&namespace)?.connect(address.parse().map_err(io::Error::other)?).await
            }
        }
    }
}

/// Makes a port of the host's loopback appear on the loopback of a network namespace.
pub fn share_port(port: u16, namespace: &File) -> io::Result<impl Future<Output = ()> + use<>> {
    let (address, socket) = (SocketAddr::from((Ipv4Addr::LOCALHOST, port)), socket_in(namespace)?);
    socket.bind(address)?;
    let listener = socket.listen(128)?;
    let relay = move |mut client: TcpStream| async move {
        let mut upstream = TcpStream::connect(address).await?;
        client.set_nodelay(true).and(upstream.set_nodelay(true))?;
        copy_bidirectional(&mut client, &mut upstream).await.map(drop)
    };
    Ok(async move { relay_each(|| listener.accept(), relay).await })
}

async fn relay_each<S, A, Accepted, Relayed>(accept: impl Fn() -> Accepted, relay: impl Fn(S) -> Relayed)
where
    Accepted: Future<Output = io::Result<(S, A)>>,
    Relayed: Future<Output = io::Result<()>> + Send + 'static,
{
    let mut relays = JoinSet::new();
    loop {
        match accept().await {
            Ok((client, _)) => _ = relays.spawn(relay(client)),
            Err(error) => return tracing::error!(%error, "the sandbox's network stopped"),
        }
        while relays.try_join_next().is_some() {}
    }
}

/// A socket stays in the namespace of the thread that made it.
fn socket_in(namespace: &File) -> io::Result<TcpSocket> {
    let make = || {
        move_into_link_name_space(namespace.as_fd(), Some(LinkNameSpaceType::Network))?;
        TcpSocket::new_v4()
    };
    std::thread::scope(|scope| scope.spawn(make).join()).map_err(|_| io::ErrorKind::Other)?
}
