//! The command line, with a file or a folder for each command.
//!
//! A command reads its flags, calls the reconciler or starts the server, and prints. It knows no rule of Kubernetes.

mod error;
mod explain;
mod input;
mod kubeconfig;
mod logging;
mod output;
mod plan;
mod serve;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

use self::{error::CommandError, output::Format};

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

pub async fn run() -> ExitCode {
    let command = Command::parse();
    logging::start(match &command {
        Command::Serve(arguments) => arguments.log_format,
        _ => Format::Text,
    });
    let outcome = match command {
        Command::Serve(arguments) => serve::run(*arguments).await,
        Command::Plan(arguments) => plan::run(arguments).await,
        Command::Explain(arguments) => explain::run(arguments).await,
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(CommandError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), CommandError> {
    // clap_complete panics if it writes to a closed pipe, so it writes to a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rollcall", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
