//! The text messages of a terminal's WebSocket. Keys and output travel as binary ones.

use serde::{Deserialize, Serialize};

use crate::api::Problem;

/// The size of the terminal, which the browser sends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub columns: u16,
    pub rows: u16,
}

/// The server's last message: the shell's exit code, or why there is none.
pub type ExitStatus = Result<i32, Problem>;
