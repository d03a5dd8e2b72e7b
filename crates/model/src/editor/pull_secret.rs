//! The decisions of the dialog that adds a pull secret to a manifest.

use serde_json::{Value, json};

use super::{
    draft::PullSecret,
    form::{Format, InputError},
};

/// What the dialog says about the name that has been typed.
#[derive(Clone, Debug, PartialEq)]
pub enum NameMessage {
    Invalid(InputError),
    /// Applying the manifest would replace a Secret. That is allowed, so this is only a warning.
    Exists,
}

/// `existing` holds names of the Secrets in the workload's namespace.
pub fn name_message(name: &str, existing: &[String]) -> Option<NameMessage> {
    match name_error(name) {
        Some(error) => Some(NameMessage::Invalid(error)),
        None => existing.iter().any(|other| other == name).then_some(NameMessage::Exists),
    }
}

/// Checks what was typed. Only the registry is trimmed, because spaces can be part of a password.
pub fn accept(typed: PullSecret) -> Result<PullSecret, InputError> {
    match name_error(&typed.name) {
        Some(error) => Err(error),
        None => Ok(PullSecret { server: typed.server.trim().into(), ..typed }),
    }
}

/// The item to append to the pod's `imagePullSecrets`, unless that list names the Secret already.
pub fn missing_reference(name: &str, image_pull_secrets: &Value) -> Option<Value> {
    let reference = json!({ "name": name });
    let is_listed = image_pull_secrets.as_array().is_some_and(|listed| listed.contains(&reference));
    (!is_listed).then_some(reference)
}

/// An empty name is no error here, because the dialog opens with one. The browser refuses to submit it.
fn name_error(name: &str) -> Option<InputError> {
    if name.is_empty() { None } else { Format::DnsSubdomain.input_error(&name.into()) }
}
