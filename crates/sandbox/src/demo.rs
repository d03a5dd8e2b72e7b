//! The demo's contents, made with kubectl as an operator would.

use std::{fs, path::Path};

use serde_json::{Value, json};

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

/// The second cluster has the same agents, but for one that is missing and one that is newer.
pub async fn install_staging(kubeconfig: &Path) -> Result<()> {
    let run = |line, input| kubectl::run(kubeconfig, line, input);
    run("apply -f -", AGENTS).await?;
    run("-n security delete daemonset/runtime-sensor", "").await?;
    run("-n logging set image daemonset/log-shipper shipper=registry.example/log-shipper:3.3.1", "").await
}

/// Adds the only context of `other` to `kubeconfig`, under this name.
pub fn add_context(kubeconfig: &Path, other: &Path, name: &str) -> std::io::Result<()> {
    let read = |path| Ok::<Value, std::io::Error>(serde_json::from_slice(&fs::read(path)?)?);
    let (mut config, other) = (read(kubeconfig)?, read(other)?);
    for (list, entry) in [
        ("clusters", json!({ "name": name, "cluster": other["clusters"][0]["cluster"] })),
        ("users", json!({ "name": name, "user": other["users"][0]["user"] })),
        ("contexts", json!({ "name": name, "context": { "cluster": name, "user": name } })),
    ] {
        if let Some(entries) = config[list].as_array_mut() {
            entries.push(entry);
        }
    }
    fs::write(kubeconfig, config.to_string())
}
