//! The controller of guarded rollouts. `worker` asks the model for each action, `attempts` confirms it with the API
//! server and times retries, and `execute` carries it out. `namespaces` keeps the guarded namespaces watched.
//!
//! It may not know any rule about waves, health or rollbacks. A new rule belongs in the model's `controller/guard`.

mod attempts;
mod events;
mod execute;
mod namespaces;
mod worker;

use self::worker::GuardController;
use super::runner::{self, Context};

const NAME: &str = "guard";
const LEASE_NAME: &str = "rollcall";

/// Runs until the future is dropped.
pub async fn run(context: Context) {
    tokio::join!(
        runner::run(context.clone(), GuardController::new(context.clone())),
        namespaces::keep_watched(&context),
    );
}
