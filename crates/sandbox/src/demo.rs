//! The demo's contents, made with kubectl as an operator would.

use std::path::Path;

use crate::{error::Result, kubectl};

const AGENTS: &str = include_str!("demo.yaml");

pub async fn install(kubeconfig: &Path) -> Result<()> {
    let run = |line, input| kubectl::run(kubeconfig, line, input);
    run("cordon worker-07", "").await?;
    run("apply -f -", AGENTS).await?;
    // A bad release follows a good one, so that its rollout stops after the first nodes.
    run("-n logging rollout status daemonset/log-shipper --timeout=120s", "").await?;
    run("-n logging set image daemonset/log-shipper shipper=registry.example/log-shipper:3.3.0-crash", "")
        .await
}
