fn main() -> std::io::Result<std::process::ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let code = runtime.block_on(rollcall::run());
    // A credential plugin that hangs must not hold up the exit.
    runtime.shutdown_background();
    Ok(code)
}
