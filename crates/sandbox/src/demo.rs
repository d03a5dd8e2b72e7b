//! The demo's contents, made with kubectl as an operator would.

use crate::{Error, Result, Sandbox};

const AGENTS: &str = include_str!("demo.yaml");

pub async fn install(sandbox: &Sandbox) -> Result<()> {
    let kubectl = async |line: &str, input: &str| {
        let output = sandbox.kubectl(&line.split(' ').collect::<Vec<_>>(), input.as_bytes()).await?;
        if output.status.success() {
            Ok(())
        } else {
            Err(Error::Demo(String::from_utf8_lossy(&output.stderr).into()))
        }
    };
    kubectl("cordon worker-07", "").await?;
    kubectl("apply -f -", AGENTS).await?;
    // A bad release on top of a good one: the rollout stops after its first nodes.
    kubectl("-n logging rollout status daemonset/log-shipper --timeout=120s", "").await?;
    kubectl("-n logging set image daemonset/log-shipper shipper=registry.example/log-shipper:3.3.0-crash", "")
        .await
}
