//! What `kubeadm init` leaves in a cluster so that nodes can join it.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{Result, Sandbox};

const OBJECTS: &str = include_str!("bootstrap.yaml");

pub async fn install(sandbox: &Sandbox) -> Result<()> {
    let control_plane = &sandbox.control_plane;
    let authority = BASE64_STANDARD.encode(&control_plane.pki().authority);
    let objects =
        OBJECTS.replace("$AUTHORITY", &authority).replace("$PORT", &control_plane.port().to_string());
    sandbox.run("create -f -", &objects).await
}
