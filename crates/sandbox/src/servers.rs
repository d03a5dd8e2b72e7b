//! The servers that run inside this process, and the routes by which the API server reaches them.

use std::net::{SocketAddr, TcpListener};

use axum_server::tls_rustls::RustlsConfig;
use tokio::task::JoinSet;

use crate::{error::Result, network::Network, pki::Pki};

/// Dropping this stops all of its tasks.
#[derive(Default)]
pub struct Servers {
    pub network: Network,
    pub tasks: JoinSet<()>,
}

impl Servers {
    /// Serves over TLS on loopback, and returns the port.
    pub async fn serve(&mut self, pki: &Pki, router: axum::Router) -> Result<u16> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let tls = RustlsConfig::from_pem(pki.certificate.clone().into(), pki.key.clone().into()).await?;
        let server = axum_server::from_tcp_rustls(listener, tls)?
            .serve(router.into_make_service_with_connect_info::<SocketAddr>());
        self.tasks.spawn(async {
            if let Err(error) = server.await {
                tracing::error!(%error, "one of the sandbox's servers stopped");
            }
        });
        Ok(port)
    }
}
