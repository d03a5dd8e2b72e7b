//! What `kubeadm init` leaves in a cluster so that nodes can join it.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{control_plane::ControlPlane, error::Result, kubectl};

const OBJECTS: &str = include_str!("bootstrap.yaml");

pub async fn install(control_plane: &ControlPlane) -> Result<()> {
    let authority = BASE64_STANDARD.encode(&control_plane.pki().authority);
    let objects =
        OBJECTS.replace("$AUTHORITY", &authority).replace("$PORT", &control_plane.port().to_string());
    kubectl::run(control_plane.kubeconfig(), "create -f -", &objects).await
}
