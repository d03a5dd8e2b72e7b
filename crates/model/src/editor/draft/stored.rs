//! A draft as the browser keeps it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::without_secrets;
use crate::change::Edit;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    format: u32,
    pub text: String,
    /// The names of the Secrets that were taken out of the text.
    pub left_out: Vec<String>,
    /// The namespace for objects that name none.
    pub namespace: String,
    /// The object that the draft started from. A later merge needs that, and not the object as it is by then.
    pub edit: Option<Edit>,
}

impl Stored {
    pub fn new(text: &str, namespace: String, edit: Option<Edit>) -> Self {
        let (text, left_out) = without_secrets(text);
        Self { format: FORMAT, text, left_out, namespace, edit }
    }

    pub fn read(stored: &str) -> Option<Self> {
        serde_json::from_str(stored).ok().filter(|stored: &Self| stored.format == FORMAT)
    }

    pub fn write(&self) -> String {
        json!(self).to_string()
    }
}
