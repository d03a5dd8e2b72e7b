//! `rollcall serve`: its flags, and the server's life from start to shutdown.
//!
//! It knows no route: those are in `server/`.

mod admission;
mod arguments;
mod auth_flags;
mod clusters;
mod reload_flags;

use std::{
    io::{self, Write},
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    time::{sleep, timeout},
};

pub use self::arguments::Arguments;
use crate::{
    cli::error::CommandError,
    paths,
    server::{self, ServerState, auth::AuthMode},
};

/// A pod usually has 30 s to stop, and some of that is spent waiting for its Service to drop it.
const REQUEST_GRACE_PERIOD: Duration = Duration::from_secs(20);
/// A terminal needs a moment to end its shell.
const SOCKET_GRACE_PERIOD: Duration = Duration::from_secs(4);

pub async fn run(arguments: Arguments) -> Result<(), CommandError> {
    let address = arguments.listen;
    arguments.auth.check_listen_address(address)?;
    paths::set_base(arguments.base_path.clone());
    raise_open_file_limit();

    let clusters = clusters::connect(&arguments).await?;
    let listener = bind(address, "--listen").await?;
    let address = listener.local_addr()?;
    let auth = arguments.auth.into_authenticator(address, clusters.home())?;
    let server = ServerState::new(clusters, auth, arguments.debug_image);
    let admission = arguments.admission.start(Arc::clone(&server)).await?;
    // The signals are caught before the link is printed, since whoever reads it may send one at once.
    let shutdown = shutdown_on_signal(Arc::clone(&server))?;
    tracing::info!(context = server.clusters.home().name(), %address, "serving");
    match &server.auth.mode {
        AuthMode::Local(local) => writeln!(io::stdout(), "{}", local.link())?,
        _ => writeln!(io::stdout(), "http://{address}{}", paths::at("/"))?,
    }
    tokio::spawn({
        let server = Arc::clone(&server);
        async move { server.auth.sign_outs.watch().await }
    });
    let serving = async { _ = tokio::join!(server::serve(listener, &server), admission) };
    serve_until(shutdown, serving, &server).await;
    Ok(())
}

async fn bind(address: SocketAddr, flag: &'static str) -> Result<TcpListener, CommandError> {
    TcpListener::bind(address).await.map_err(|source| CommandError::Listen { address, flag, source })
}

/// Each container whose log is followed takes a file descriptor.
fn raise_open_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
}

/// The future ends at the first SIGTERM or SIGINT.
fn shutdown_on_signal(server: Arc<ServerState>) -> io::Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping once the requests under way are answered");
        server.begin_shutdown();
    })
}

async fn serve_until(
    shutdown: impl Future<Output = ()>,
    serving: impl Future<Output = ()>,
    server: &ServerState,
) {
    let grace_period_over = async {
        shutdown.await;
        sleep(REQUEST_GRACE_PERIOD).await;
    };
    tokio::select! {
        () = serving => {}
        () = grace_period_over => tracing::warn!("gave up on the requests that were under way"),
    }
    _ = timeout(SOCKET_GRACE_PERIOD, server.sockets.until_all_closed()).await;
}
