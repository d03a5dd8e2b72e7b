//! A problem or warning together with its place in a manifest.

use serde::{Deserialize, Serialize};

use super::{Problem, Warning};

/// A position in a manifest. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// A problem or a warning, with where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding<T> {
    pub what: T,
    pub place: Option<Place>,
    /// The object concerned, as `Kind namespace/name`.
    pub object: Option<String>,
    /// The field concerned, as in `spec.containers[0].image`.
    pub field: Option<String>,
}

/// Every reason why a change was refused.
pub type Refusal = Vec<Finding<Problem>>;

/// A refusal names this many causes, and a plan this many warnings of a kind. Each costs a search for its place.
pub const MAX_FINDINGS: usize = 100;

/// Keeps the first [`MAX_FINDINGS`] causes, and adds one that says how many more there were.
pub fn limit_causes(refusal: &mut Refusal) {
    if refusal.len() > MAX_FINDINGS {
        let left_out = refusal.drain(MAX_FINDINGS..).map(|finding| match finding.what {
            Problem::MoreCauses { count } => count,
            _ => 1,
        });
        let count = left_out.sum();
        refusal.push(Problem::MoreCauses { count }.into());
    }
}

/// What is known to be wrong with a text before any dry run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lint {
    pub problems: Refusal,
    pub warnings: Vec<Finding<Warning>>,
}

impl<T> Finding<T> {
    pub fn at(place: Place, what: T) -> Self {
        Self { what, place: Some(place), object: None, field: None }
    }
}

impl<T> From<T> for Finding<T> {
    fn from(what: T) -> Self {
        Self { what, place: None, object: None, field: None }
    }
}
