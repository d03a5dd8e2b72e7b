//! The command line.

mod auth;
mod explain;
mod output;
mod plan;
mod reload;
mod serve;

use std::{
    io::{self, IsTerminal, Write},
    net::SocketAddr,
    path::PathBuf,
    process::ExitCode,
};

use clap::{Args, CommandFactory, Parser};
use rollcall_reconciler::{Cluster, ConnectError, PrometheusError, RegistryError, web::WebError};
use tracing_subscriber::EnvFilter;

/// A console for operators who run DaemonSets on Kubernetes.
#[derive(Parser)]
#[command(name = "rollcall", version)]
enum Command {
    /// Serve the console, and print its sign-in link
    Serve(Box<serve::Arguments>),
    /// Print what a manifest would change, and change nothing
    Plan(plan::Arguments),
    /// Print a DaemonSet's verdict on every node
    Explain(explain::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Target {
    /// The kubeconfig to use [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, env = "ROLLCALL_KUBECONFIG", value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context to use [default: the current one]
    #[arg(long, env = "ROLLCALL_CONTEXT", value_name = "NAME")]
    context: Option<String>,
}

impl Target {
    async fn connect(&self) -> Result<Cluster, ConnectError> {
        Cluster::connect(self.kubeconfig.as_deref(), self.context.as_deref()).await
    }
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Prometheus(#[from] PrometheusError),
    #[error(transparent)]
    Web(#[from] WebError),
    #[error("--session-key-file must hold at least {} bytes", crate::server::auth::MIN_KEY_BYTES)]
    ShortKey,
    #[error("--auth local serves loopback only, and {0} is not a loopback address")]
    NotLoopback(SocketAddr),
    #[error("cannot listen on {address}: {source}; pick another address with --listen")]
    Listen { address: SocketAddr, source: io::Error },
    #[error("cannot get random bytes: {0}")]
    Random(#[from] getrandom::Error),
    #[error("cannot read {file}: {source}")]
    Read { file: String, source: io::Error },
    #[error("the manifest was refused\n{0}")]
    Refused(String),
    #[error("cannot explain DaemonSet {name}: {cause}")]
    Unexplained { name: String, cause: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub async fn run() -> ExitCode {
    let command = Command::parse();
    start_logging(
        matches!(&command, Command::Serve(arguments) if matches!(arguments.log_format, output::Format::Json)),
    );
    let outcome = match command {
        Command::Serve(arguments) => serve::run(*arguments).await,
        Command::Plan(arguments) => plan::run(arguments).await,
        Command::Explain(arguments) => explain::run(arguments).await,
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Error> {
    // It would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rollcall", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn start_logging(as_json: bool) {
    // kube logs each failed request and retry. The cache reports an outage once instead.
    let wanted = std::env::var(EnvFilter::DEFAULT_ENV).unwrap_or_else(|_| "info,kube=off".into());
    let logs = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(format!("audit=info,{wanted}")))
        .with_writer(io::stderr);
    if as_json {
        logs.json().flatten_event(true).init()
    } else {
        logs.with_ansi(io::stderr().is_terminal()).init()
    }
}
