//! The demo's contents, made with kubectl as an operator would.

use crate::{Result, Sandbox};

const AGENTS: &str = include_str!("demo.yaml");

pub async fn install(sandbox: &Sandbox) -> Result<()> {
    sandbox.run("cordon worker-07", "").await?;
    sandbox.run("apply -f -", AGENTS).await?;
    // A bad release on top of a good one: the rollout stops after its first nodes.
    sandbox.run("-n logging rollout status daemonset/log-shipper --timeout=120s", "").await?;
    sandbox
        .run(
            "-n logging set image daemonset/log-shipper shipper=registry.example/log-shipper:3.3.0-crash",
            "",
        )
        .await
}
