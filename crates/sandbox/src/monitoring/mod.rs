//! A real Prometheus that scrapes every kubelet, and a stand-in for metrics-server.
//!
//! This folder reaches nodes only through the API server, and does not know whether they are real or simulated.

mod resource_api;

use std::{fs, net::Ipv4Addr};

use crate::{
    control_plane::{ControlPlane, free_ports},
    error::Result,
    kubectl,
    network::Route,
    servers::Servers,
};

const POD_ADDRESS: &str = "10.3.0.1";

pub async fn start(control_plane: &mut ControlPlane, servers: &mut Servers) -> Result<()> {
    let loopback = |port| Route::Loopback { port, from: Ipv4Addr::LOCALHOST };
    let resource_port =
        servers.serve(control_plane.pki(), resource_api::router(control_plane.client())).await?;
    servers.network.add("metrics.sandbox.test", loopback(resource_port));

    let [port, ..] = free_ports()?;
    let settings = include_str!("prometheus.yaml")
        .replace("$PORT", &control_plane.port().to_string())
        .replace("$TOKEN", &control_plane.pki().admin_token);
    fs::write(control_plane.folder().join("prometheus.yml"), settings)?;
    control_plane.spawn("prometheus", &format!("--web.listen-address=127.0.0.1:{port}"))?;
    servers.network.add(POD_ADDRESS, loopback(port));

    let objects = include_str!("objects.yaml").replace("$PORT", &port.to_string());
    kubectl::run(control_plane.kubeconfig(), "create -f -", &objects).await?;
    let address = format!(r#"{{"status":{{"podIP":"{POD_ADDRESS}"}}}}"#);
    let set_address = format!("-n kube-system patch pod prometheus --subresource=status -p {address}");
    kubectl::run(control_plane.kubeconfig(), &set_address, "").await?;
    for path in [
        "/api/v1/namespaces/kube-system/services/prometheus:web/proxy/-/ready",
        "/apis/metrics.k8s.io/v1beta1",
    ] {
        control_plane.wait_for_path("the metrics", path).await?;
    }
    Ok(())
}
