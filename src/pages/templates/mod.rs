//! Built-in and saved templates for DaemonSets. It links to the editor, and knows none of the editor's code.

mod list;
mod title;

pub use self::{
    list::{TemplatesPage, list_templates},
    title::SaveTemplateButton,
};
