//! Runs a sandbox until it is interrupted, its command ends, or its standard input closes.

use std::{error::Error, ffi::OsString, io, pin::pin, process::ExitCode, time::Duration};

use clap::Parser;
use rollcall_sandbox::{Options, Sandbox};
use rustix::process::{Pid, Signal, kill_process};
use tokio::{
    process::{Child, Command},
    signal::unix::{SignalKind, signal},
    sync::mpsc,
    time::timeout,
};

/// The command is killed if it has not ended this long after SIGTERM.
const GRACE_PERIOD: Duration = Duration::from_secs(15);

/// A real Kubernetes control plane on loopback, with simulated nodes.
///
/// Without a command it reads `stop-api`, `start-api`, `restart-kubelet NODE` and `route HOST PORT` from standard input,
/// and answers `done`. The last leads the API server's connections to a Service's address to a port on loopback.
#[derive(Parser)]
struct Arguments {
    /// Nodes that take any pod
    #[arg(long, default_value_t = 20)]
    workers: usize,
    /// Tainted nodes with GPUs
    #[arg(long, default_value_t = 3)]
    gpu_nodes: usize,
    /// How long a pod takes to start, in milliseconds
    #[arg(long, default_value_t = 1200)]
    start_delay: u64,
    /// Nodes with a real kubelet and containerd, besides the simulated ones. They need root
    #[arg(long, default_value_t = 0)]
    real_nodes: u8,
    /// Run Prometheus and serve metrics.k8s.io, as the demo does
    #[arg(long)]
    metrics: bool,
    /// Replace or reboot a worker this often, as an autoscaler and a reboot daemon would
    #[arg(long, value_name = "SECONDS")]
    node_churn: Option<u64>,
    /// The name of the kubeconfig's context
    #[arg(long, default_value = "sandbox")]
    context: String,
    /// Add a few agents, one of them in trouble, and cordon a node
    #[arg(long, conflicts_with_all = ["workers", "real_nodes"])]
    demo: bool,
    /// Also start a small second cluster, as the context `staging`
    #[arg(long)]
    staging: bool,
    /// A command to run with KUBECONFIG set to the sandbox
    #[arg(last = true)]
    command: Vec<OsString>,
}

type Outcome = Result<ExitCode, Box<dyn Error>>;

#[tokio::main]
async fn main() -> ExitCode {
    let filter = tracing_subscriber::EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "rollcall_sandbox=info".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    run(Arguments::parse()).await.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

async fn run(arguments: Arguments) -> Outcome {
    let mut interrupted = pin!(interrupted());
    let (mut sandbox, _staging) = tokio::select! {
        started = start(&arguments) => started?,
        outcome = &mut interrupted => return outcome,
    };
    eprintln!("The sandbox is ready. For kubectl:");
    println!("export KUBECONFIG={}", sandbox.kubeconfig().display());

    let Some((program, arguments)) = arguments.command.split_first() else {
        return tokio::select! {
            outcome = run_input_commands(&mut sandbox) => outcome,
            outcome = interrupted => outcome,
        };
    };
    let mut command = Command::new(program);
    command.args(arguments).envs(sandbox.environment()).kill_on_drop(true);
    // These variables outrank KUBECONFIG, and could name a real cluster.
    command.env_remove("ROLLCALL_KUBECONFIG").env_remove("ROLLCALL_CONTEXT");
    let mut child = command.spawn()?;
    tokio::select! {
        status = child.wait() => Ok(if status?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        outcome = interrupted => {
            terminate(child).await?;
            outcome
        }
    }
}

async fn interrupted() -> Outcome {
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        _ = terminate.recv() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the sandbox, and the staging cluster if there is one.
async fn start(arguments: &Arguments) -> Result<(Sandbox, Option<Sandbox>), Box<dyn Error>> {
    let &Arguments { workers, gpu_nodes, real_nodes, demo, .. } = arguments;
    eprintln!("Starting a control plane with {} simulated nodes...", workers + gpu_nodes + 1);
    let options = Options {
        context: arguments.context.clone(),
        workers,
        gpu_nodes,
        start_delay: Duration::from_millis(arguments.start_delay),
        real_nodes,
        metrics: arguments.metrics || demo,
        node_churn: arguments.node_churn.map(Duration::from_secs),
    };
    let sandbox = Sandbox::start(&options).await?;
    if demo {
        eprintln!("Adding the demo's agents...");
        sandbox.add_demo().await?;
    }
    let staging = if arguments.staging { Some(sandbox.add_staging().await?) } else { None };
    Ok((sandbox, staging))
}

/// Gives the command time to end its own children, which SIGKILL would leave running.
async fn terminate(mut child: Child) -> io::Result<()> {
    if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
        kill_process(pid, Signal::TERM)?;
    }
    match timeout(GRACE_PERIOD, child.wait()).await {
        Ok(status) => status.map(drop),
        Err(_) => child.kill().await,
    }
}

async fn run_input_commands(sandbox: &mut Sandbox) -> Outcome {
    // The input is read on a thread of its own, since tokio's stdin would hold up the exit until a line came.
    let (sender, mut lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.blocking_send(line))
    });
    while let Some(line) = lines.recv().await {
        match Vec::from_iter(line.split_whitespace())[..] {
            ["route", host, port] if let Ok(port) = port.parse() => sandbox.route(host, port),
            ["restart-kubelet", node] => {
                if let Err(error) = sandbox.restart_kubelet(node) {
                    eprintln!("error: {error}");
                    continue;
                }
            }
            ["stop-api"] => sandbox.stop_api_server().await?,
            ["start-api"] => sandbox.start_api_server().await?,
            _ => {
                eprintln!("Type stop-api or start-api, or press Ctrl-C to remove the sandbox.");
                continue;
            }
        }
        println!("done");
    }
    Ok(ExitCode::SUCCESS)
}
