//! The one way to write for a user. A change is resolved into steps, which a plan dry-runs and an apply carries out.
//!
//! Apply keeps no state from the plan: it resolves the change again and compares the two pins. To add a kind of
//! change, give it an arm in `resolve`. Nothing here reads the cache's contents or knows about controllers.

mod apply;
mod definition;
mod dry_run;
mod earlier;
mod forecast_input;
mod helm;
mod helm_release;
mod locate_errors;
mod manifest;
mod node_shell;
mod plan;
mod resolve;
mod rollout;
mod step;

pub use self::{
    apply::apply,
    node_shell::{remove_node_shell, remove_node_shell_at_deadline},
    plan::plan,
    resolve::refusal,
};
