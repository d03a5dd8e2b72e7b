//! Real nodes: each is a kubelet and a containerd in namespaces of its own. They need root.
//!
//! This folder knows nothing of the simulated nodes.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::Arc,
};

use k8s_openapi::api::core::v1::Node;
use kube::Api;

use crate::{
    control_plane::ControlPlane,
    error::{Error, Result},
    network::{Route, share_port},
    servers::Servers,
};

pub const NAME_PREFIX: &str = "real-";
/// Names the folder in which `scripts/with-kubelets` has unpacked containerd and the rest.
const TOOLS_VARIABLE: &str = "ROLLCALL_NODE_TOOLS";

pub async fn start(control_plane: &mut ControlPlane, servers: &mut Servers, count: u8) -> Result<()> {
    let tools = PathBuf::from(std::env::var_os(TOOLS_VARIABLE).ok_or(Error::NoNodeTools)?);
    let folder = control_plane.folder().to_owned();
    std::os::unix::fs::symlink(tools, folder.join("tools"))?;
    fs::write(folder.join("node.sh"), include_str!("node.sh"))?;
    fs::write(folder.join("images.sh"), include_str!("images.sh"))?;

    let names: Vec<_> = (1..=count).map(|number| format!("{NAME_PREFIX}{number}")).collect();
    for (number, name) in (1..).zip(&names) {
        let address = format!("10.2.0.{number}");
        let id = control_plane.spawn_as(
            name,
            "bash",
            &format!("node.sh {name} {address} 10.244.{number}.0/24"),
        )?;
        control_plane
            .wait("a node's network", || async { folder.join(name).join("online").exists() })
            .await?;
        let namespace = Arc::new(File::open(format!("/proc/{id}/ns/net"))?);
        servers.tasks.spawn(share_port(control_plane.port(), &namespace)?);
        servers.network.add(&address, Route::Namespace(namespace));
    }
    let nodes = Api::<Node>::all(control_plane.client());
    for name in &names {
        control_plane.wait("a kubelet", || async { nodes.get(name).await.is_ok() }).await?;
    }
    Ok(())
}

/// Asks a node to restart its kubelet, and does not wait for it. The node's containers keep running.
pub fn restart_kubelet(control_plane: &ControlPlane, node: &str) -> Result<()> {
    let pipe = control_plane.folder().join(node).join("restart-kubelet");
    if !pipe.exists() {
        return Err(Error::NoRealNode(node.into()));
    }
    // Opening a pipe for reading too never blocks, even if the node has ended.
    Ok(File::options().read(true).write(true).open(pipe)?.write_all(b"\n")?)
}
