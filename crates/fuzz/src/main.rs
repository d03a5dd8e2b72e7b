//! The target for cargo-fuzz. `ROLLCALL_FUZZ` names the parser.
#![no_main]

use std::sync::LazyLock;

#[path = "../../model/tests/support/parsers.rs"]
mod parsers;

static CHOSEN: LazyLock<String> = LazyLock::new(|| std::env::var("ROLLCALL_FUZZ").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let found = parsers::ALL.iter().find(|(name, _)| *name == *CHOSEN);
    assert!(found.inspect(|(_, check)| check(input)).is_some(), "ROLLCALL_FUZZ names no parser");
});
