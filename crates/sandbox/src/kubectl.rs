//! Runs kubectl on a sandbox, and on no other cluster.

use std::{
    path::{Path, PathBuf},
    process::{Output, Stdio},
};

use tokio::{io::AsyncWriteExt, process::Command};

use crate::error::{Error, Result};

pub fn environment(kubeconfig: &Path) -> [(&'static str, PathBuf); 2] {
    [("KUBECONFIG", kubeconfig.into()), ("KUBECACHEDIR", kubeconfig.with_file_name("kubectl-cache"))]
}

pub async fn output(kubeconfig: &Path, arguments: &[&str], input: &[u8]) -> Result<Output> {
    let mut command = Command::new("kubectl");
    command.args(arguments).envs(environment(kubeconfig)).kill_on_drop(true);
    // kubectl ends too soon to gain from collecting garbage, which takes a quarter of its time.
    command.env("GOGC", "off").env("GOMEMLIMIT", "512MiB");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|source| Error::Spawn { program: "kubectl", source })?;
    let stdin = child.stdin.take();
    // kubectl may exit without reading its input; its status then tells why.
    let write_input = async move { stdin?.write_all(input).await.ok() };
    let (_, output) = tokio::join!(write_input, child.wait_with_output());
    Ok(output?)
}

/// Splits `line` at its spaces, and fails if kubectl does.
pub async fn run(kubeconfig: &Path, line: &str, input: &str) -> Result<()> {
    let arguments: Vec<_> = line.split(' ').collect();
    let output = output(kubeconfig, &arguments, input.as_bytes()).await?;
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::Kubectl(String::from_utf8_lossy(&output.stderr).into()))
    }
}
