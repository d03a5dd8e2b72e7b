//! The reload controller. `search` finds the namespaces with work, `worker` asks the model what to do in one, and
//! `writes` does it.
//!
//! It may not know what is due, or when. Those rules are in the model's `controller/reload`.

mod context;
mod search;
mod worker;
mod writes;

pub use self::search::ReloadController;

const NAME: &str = "reload";
