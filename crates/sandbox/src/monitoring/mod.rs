//! A real Prometheus that scrapes every kubelet, and a stand-in for metrics-server.

mod resource_api;

use std::{fs, net::Ipv4Addr};

use crate::{Result, Sandbox, control_plane::free_ports, network::Route};

const POD_ADDRESS: &str = "10.3.0.1";

pub async fn start(sandbox: &mut Sandbox) -> Result<()> {
    let resource_port = sandbox.serve(resource_api::router(sandbox.client())).await?;
    sandbox
        .network
        .add("metrics.sandbox.test", Route::Loopback { port: resource_port, from: Ipv4Addr::LOCALHOST });

    let (control_plane, [port, ..]) = (&mut sandbox.control_plane, free_ports()?);
    let settings = include_str!("prometheus.yaml")
        .replace("$PORT", &control_plane.port().to_string())
        .replace("$TOKEN", &control_plane.pki().admin_token);
    fs::write(control_plane.folder().join("prometheus.yml"), settings)?;
    control_plane.spawn("prometheus", &format!("--web.listen-address=127.0.0.1:{port}"))?;
    sandbox.network.add(POD_ADDRESS, Route::Loopback { port, from: Ipv4Addr::LOCALHOST });

    sandbox.run("create -f -", &include_str!("objects.yaml").replace("$PORT", &port.to_string())).await?;
    let address = format!(r#"{{"status":{{"podIP":"{POD_ADDRESS}"}}}}"#);
    sandbox
        .run(&format!("-n kube-system patch pod prometheus --subresource=status -p {address}"), "")
        .await?;
    for path in [
        "/api/v1/namespaces/kube-system/services/prometheus:web/proxy/-/ready",
        "/apis/metrics.k8s.io/v1beta1",
    ] {
        sandbox.control_plane.wait_for_page("the metrics", path).await?;
    }
    Ok(())
}
