//! Built-in and saved templates for DaemonSets. It links to the editor, and does not import it.

mod list;
mod title;

pub use self::{
    list::{TemplatesPage, list_templates},
    title::SaveTemplateButton,
};
