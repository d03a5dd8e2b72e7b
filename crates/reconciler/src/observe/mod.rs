//! What runs in pods: their logs, their use of CPU and memory, and shells in them.
//!
//! Nothing here changes an object or knows about plans and controllers.

pub mod debugger;
pub mod logs;
pub mod shell;
pub mod usage;
