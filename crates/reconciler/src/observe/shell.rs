//! A shell in a container.

use std::{sync::Arc, time::Duration};

use futures::{
    FutureExt, SinkExt,
    channel::mpsc::Sender,
    future::{BoxFuture, try_join},
};
use k8s_openapi::{api::core::v1::Pod, apimachinery::pkg::apis::meta::v1::Status};
use kube::{
    api::{AttachParams, AttachedProcess, TerminalSize},
    client::UpgradeConnectionError,
};
use rollcall_model::{
    api::{Name, Problem, right::Right},
    cache::Snapshot,
    view::terminal::{ExitStatus, Size},
};
use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt},
    time::{sleep, timeout},
};

use crate::{
    access::UserClient,
    client::{Failure, await_response, paths::escape},
};

const COMMAND: [&str; 3] =
    ["sh", "-c", "export TERM=xterm-256color; command -v bash >/dev/null && exec bash; exec sh"];

const INTERRUPT: u8 = 3;
const END_OF_INPUT: u8 = 4;

pub struct Shell {
    pub keys: Box<dyn AsyncWrite + Send + Unpin>,
    pub screen: Box<dyn AsyncRead + Send + Unpin>,
    pub control: Control,
    /// This future ends once the caller may no longer have this shell.
    pub revoked: BoxFuture<'static, Problem>,
}

/// The connection closes when this is dropped.
pub struct Control {
    process: AttachedProcess,
    sizes: Sender<TerminalSize>,
}

/// Fails if the cache already shows that the pod cannot have a shell.
pub fn check_pod(snapshot: &Snapshot<'_>, name: &Name) -> Result<(), Problem> {
    let Ok(pod) = snapshot.pod(name) else { return Ok(()) };
    match snapshot.index.nodes.get("", &pod.node) {
        Some(node) if node.is_simulated() => Err(Problem::SimulatedNode { node: pod.node.clone() }),
        _ if !pod.bound => Err(Problem::NotRunning),
        _ => Ok(()),
    }
}

pub async fn open(user: &Arc<UserClient>, pod: &Name, container: &str) -> Result<Shell, Problem> {
    let pods = kube::Api::<Pod>::namespaced(user.api.client().clone(), &escape(&pod.namespace));
    let options = AttachParams::interactive_tty().container(container);
    let opening = async {
        // A refused upgrade keeps only its code.
        pods.exec(&escape(&pod.name), COMMAND, &options).await.map_err(|error| match error {
            kube::Error::UpgradeConnection(UpgradeConnectionError::ProtocolSwitch(code)) => kube::Error::Api(
                kube::core::Status::failure(&format!("pods/exec: {code}"), "")
                    .with_code(code.as_u16())
                    .boxed(),
            ),
            other => other,
        })
    };
    let mut process = await_response("create pods/exec", opening).await.map_err(|failure: Failure| {
        match failure.code() {
            Some(404) => Problem::NotFound,
            Some(400 | 500) => Problem::NotRunning,
            _ => failure.into(),
        }
    })?;
    match (process.stdin(), process.stdout(), process.terminal_size()) {
        (Some(keys), Some(screen), Some(sizes)) => {
            let revoked =
                until_revoked(Arc::clone(user), Right::all_for_shell(&pod.namespace, &pod.name)).boxed();
            Ok(Shell {
                keys: Box::new(keys),
                screen: Box::new(screen),
                control: Control { process, sizes },
                revoked,
            })
        }
        _ => Err(Problem::ShellLost),
    }
}

/// The API server checks the rights only when a shell is opened, so they are checked here for as long as the shell lasts.
async fn until_revoked(user: Arc<UserClient>, rights: [Right; 2]) -> Problem {
    loop {
        if let Err(problem) = rights.iter().try_for_each(|right| user.check(right)) {
            return if problem == Problem::Loading { Problem::ShellLost } else { problem };
        }
        sleep(Duration::from_secs(1)).await;
    }
}

impl Shell {
    /// A container runtime leaves a shell running when its connection closes, so it is told to end as a person would.
    pub async fn hang_up(mut self) {
        let typing = async {
            for key in [INTERRUPT, END_OF_INPUT, END_OF_INPUT] {
                self.keys.write_all(&[key]).await?;
                // An interrupt throws away what was typed right behind it.
                sleep(Duration::from_millis(300)).await;
            }
            Ok(())
        };
        let mut nowhere = io::sink();
        _ = timeout(Duration::from_secs(3), try_join(typing, io::copy(&mut self.screen, &mut nowhere))).await;
    }
}

impl Control {
    pub async fn resize(&mut self, Size { columns, rows }: Size) {
        // This fails only if the shell has ended, which the reader of `screen` notices.
        _ = self.sizes.send(TerminalSize { width: columns, height: rows }).await;
    }

    /// Returns the shell's exit code. Call this once `screen` has ended.
    pub async fn ending(mut self) -> ExitStatus {
        let Status { status, message, details, .. } =
            self.process.take_status().ok_or(Problem::ShellLost)?.await.ok_or(Problem::ShellLost)?;
        let mut causes = details.and_then(|details| details.causes).into_iter().flatten();
        let code = causes
            .find(|cause| cause.reason.as_deref() == Some("ExitCode"))
            .and_then(|cause| cause.message?.parse().ok());
        match (code, message.unwrap_or_default()) {
            _ if status.as_deref() == Some("Success") => Ok(0),
            (_, detail) if detail.contains("executable file") || detail.contains("no such file") => {
                Err(Problem::NoShell)
            }
            (Some(code), _) => Ok(code),
            (_, detail) => Err(Problem::Refused { detail }),
        }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.process.abort();
    }
}
