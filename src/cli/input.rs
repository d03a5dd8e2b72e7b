//! Reads a file that a flag names, and says where it is wrong.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use rollcall_model::{api::Finding, document::manifest};
use serde::Serialize;

use super::output::printable;
use crate::i18n::describe;

/// Stops one byte past a manifest's size limit, so that an endless input is refused too.
pub fn read_bounded(file: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(manifest::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Formats a finding as `file:line:column: object: message`, which editors can jump to.
pub fn finding_line(file: &str, prefix: &str, finding: &Finding<impl Serialize>) -> String {
    let place = finding.place.map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
    let object = finding.object.as_ref().map(|object| format!("{object}: ")).unwrap_or_default();
    printable(&format!("{file}{place}: {object}{}", describe(prefix, &finding.what)))
}
