//! The command line, with a file or a folder for each command.
//!
//! A command reads its flags, calls the reconciler or starts the server, and prints. It knows no rule of Kubernetes.

mod admission;
mod error;
mod explain;
mod input;
mod kubeconfig;
mod logging;
mod output;
mod plan;
mod registries;
mod report;
mod rollout;
mod serve;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

use self::error::CommandError;

/// A console for operators who run DaemonSets on Kubernetes.
#[derive(Parser)]
#[command(name = "rollcall", version)]
enum Command {
    /// Serve the console, and print its sign-in link
    Serve(Box<serve::Arguments>),
    /// Print what manifests would change, and change nothing
    Plan(plan::Arguments),
    /// Print a DaemonSet's verdict on every node
    Explain(explain::Arguments),
    /// Print the DaemonSets of each node pool, and the share of it that they take
    Report(report::Arguments),
    /// Wait for a rollout's verdict, or steer the rollout
    #[command(subcommand)]
    Rollout(rollout::Command),
    /// Prepare for the removal of the admission webhook
    #[command(subcommand)]
    Admission(admission::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub async fn run() -> ExitCode {
    let command = Command::parse();
    logging::start(match &command {
        Command::Serve(arguments) => Some(arguments.log_format),
        _ => None,
    });
    match run_command(command).await {
        Ok(code) => code,
        Err(CommandError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run_command(command: Command) -> Result<ExitCode, CommandError> {
    match command {
        Command::Rollout(command) => return rollout::run(command).await,
        Command::Plan(arguments) => return plan::run(arguments).await,
        Command::Serve(arguments) => serve::run(*arguments).await?,
        Command::Explain(arguments) => explain::run(arguments).await?,
        Command::Report(arguments) => report::run(arguments).await?,
        Command::Admission(command) => admission::run(command).await?,
        Command::Completions { shell } => print_completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), CommandError> {
    // clap_complete panics if it writes to a closed pipe, so it writes to a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rollcall", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
