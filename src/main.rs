#[tokio::main]
async fn main() -> std::process::ExitCode {
    rollcall::run().await
}
