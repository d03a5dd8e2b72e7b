//! The controller of guarded rollouts. `worker` asks the model for each action, and `execute` carries it out.
//!
//! It may not know any rule about waves, health or rollbacks. A new rule belongs in the model's `controller/guard`.

mod events;
mod execute;
mod worker;

pub use self::worker::GuardController;
