//! Maps the user and groups that a provider or a proxy names to those that the console impersonates.

use rollcall_reconciler::{ClaimError, Person};

pub struct IdentityMapping {
    pub prefix: String,
    /// A user's other groups are dropped, because one group that the console may not impersonate would fail all of
    /// that user's requests. The names include the prefix. An empty list allows every group.
    pub allowed_groups: Vec<String>,
}

impl IdentityMapping {
    pub(super) fn person(&self, name: &str, mut groups: Vec<String>) -> Result<Person, ClaimError> {
        if !self.allowed_groups.is_empty() {
            groups.retain(|group| self.allowed_groups.contains(&format!("{}{group}", self.prefix)));
        }
        Person::new(&self.prefix, name, &groups)
    }
}
