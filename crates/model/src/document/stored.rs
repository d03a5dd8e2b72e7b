//! What controllers keep in the cluster: JSON that starts with its format number.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::api::Problem;

/// Returns `None` if the text is damaged, or in an older format.
pub(crate) fn read<T: DeserializeOwned>(text: &str, format: u64) -> Result<Option<T>, Problem> {
    let stored: Value = serde_json::from_str(text).unwrap_or_default();
    match stored["format"].as_u64() {
        Some(newer) if newer > format => Err(Problem::NewerFormat { format: newer.to_string() }),
        Some(same) if same == format => Ok(serde_json::from_value(stored).ok()),
        _ => Ok(None),
    }
}

pub(crate) fn text(state: &impl Serialize, format: u64) -> String {
    let mut stored = json!({ "format": format });
    json_patch::merge(&mut stored, &json!(state));
    stored.to_string()
}
