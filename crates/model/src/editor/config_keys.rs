//! The editor of a ConfigMap's or a Secret's keys: what each row shows, and which edits the rows amount to.

use crate::{
    api::{Bytes, Problem},
    change::config::{Contents, Entry, KeyEdit, MAX_BYTES, Text},
};

/// One key in the editor.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyRow {
    pub key: String,
    /// The key as the cluster has it. It is `None` for a row that the user has added.
    stored: Option<Entry>,
    /// The value that the user has typed or uploaded.
    changed: Option<Bytes>,
    is_masked: bool,
}

/// How a row shows its value.
#[derive(Clone, Debug, PartialEq)]
pub enum ShownValue {
    Masked,
    /// A text box would alter this value, so it can only be downloaded or replaced.
    Binary,
    Text(Text),
}

/// A key that the user has edited, and that somebody else has changed since the editor read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub key: String,
    /// The key as the cluster has it now. It is `None` if it has been removed.
    pub theirs: Option<Entry>,
}

/// The keys on which `edits` conflict with the `live` contents.
pub fn conflicts(edits: &[KeyEdit], live: &Contents) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for (index, edit) in edits.iter().enumerate() {
        // If a key is removed and added again, the removal comes first and has the version that was read.
        let is_added_again = edits.iter().take(index).any(|earlier| earlier.key == edit.key);
        let theirs = live.entries.iter().find(|entry| entry.key == edit.key);
        let is_unchanged = theirs.map(|entry| &entry.version) == edit.version.as_ref();
        let is_same_change = match theirs {
            Some(entry) => entry.value.is_some() && entry.value == edit.value,
            None => edit.value.is_none(),
        };
        if !(is_added_again || is_unchanged || is_same_change) {
            conflicts.push(Conflict { key: edit.key.clone(), theirs: theirs.cloned() });
        }
    }
    conflicts
}

impl KeyRow {
    /// A row for a key that exists. It starts masked if the server has withheld its value.
    pub fn stored(entry: Entry) -> Self {
        Self { key: entry.key.clone(), changed: None, is_masked: entry.value.is_none(), stored: Some(entry) }
    }

    pub fn blank() -> Self {
        Self { key: String::new(), stored: None, changed: Some(Bytes::default()), is_masked: false }
    }

    pub fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    pub fn is_masked(&self) -> bool {
        self.is_masked
    }

    /// The value is `None` for a Secret's key that has been neither revealed nor replaced.
    pub fn value(&self) -> Option<&Bytes> {
        self.changed.as_ref().or(self.stored_value())
    }

    /// The size of the value in bytes, which is known even while the value is not.
    pub fn size(&self) -> usize {
        match self.value() {
            Some(value) => value.0.len(),
            None => self.stored.as_ref().map_or(0, |entry| entry.size),
        }
    }

    pub fn shown_value(&self) -> ShownValue {
        if self.is_masked {
            return ShownValue::Masked;
        }
        if self.value().is_none() {
            return ShownValue::Text(Text::default());
        }
        self.text().map_or(ShownValue::Binary, ShownValue::Text)
    }

    /// Takes the content of a text box. Those know only LF, so a value that had CRLF line endings gets them back.
    pub fn set_text(&mut self, lines: String) {
        let has_crlf = self.text().is_some_and(|text| text.has_crlf);
        // An empty box in place of a value that is not shown means that it stays.
        let keeps_hidden_value = lines.is_empty() && !self.is_new() && self.stored_value().is_none();
        self.changed = (!keeps_hidden_value).then(|| Text { lines, has_crlf }.bytes());
    }

    /// Takes the content of a file. One that is too large leaves the row as it is.
    pub fn upload(&mut self, bytes: Vec<u8>) -> Result<(), Problem> {
        if bytes.len() > MAX_BYTES {
            return Err(Problem::ConfigTooLarge);
        }
        self.changed = Some(Bytes(bytes));
        Ok(())
    }

    /// Opens an empty text box in place of a masked value. The stored value stays until something is typed.
    pub fn start_replacing(&mut self) {
        if let Some(stored) = &mut self.stored {
            stored.value = None;
        }
        self.changed = None;
        self.is_masked = false;
    }

    pub fn mask(&mut self) {
        self.is_masked = true;
    }

    /// Shows the value, if the row has it. Otherwise it must be read, and passed to [`Self::reveal_from`].
    pub fn unmask(&mut self) {
        self.is_masked = self.value().is_none();
    }

    /// Shows the value that `contents` has for this key. This fails if somebody has removed the key meanwhile.
    pub fn reveal_from(&mut self, contents: Contents) -> Result<(), Problem> {
        let entry = contents.entries.into_iter().find(|entry| entry.key == self.key);
        self.stored = Some(entry.ok_or(Problem::NotFound)?);
        self.is_masked = false;
        Ok(())
    }

    /// The edit to send for this row. There is none if the value is the stored one, or if the row was left blank.
    pub fn edit(&self) -> Option<KeyEdit> {
        let value = self.changed.as_ref()?;
        let is_blank = self.is_new() && self.key.is_empty() && value.0.is_empty();
        if is_blank || Some(value) == self.stored_value() {
            return None;
        }
        Some(KeyEdit {
            key: self.key.trim().into(),
            version: self.stored.as_ref().map(|entry| entry.version.clone()),
            value: Some(value.clone()),
        })
    }

    /// The edit to send if this row is removed. A row that the user has added needs none.
    pub fn removal(&self) -> Option<KeyEdit> {
        let entry = self.stored.as_ref()?;
        Some(KeyEdit { key: entry.key.clone(), version: Some(entry.version.clone()), value: None })
    }

    fn stored_value(&self) -> Option<&Bytes> {
        self.stored.as_ref()?.value.as_ref()
    }

    fn text(&self) -> Option<Text> {
        self.value().and_then(Text::of)
    }
}
