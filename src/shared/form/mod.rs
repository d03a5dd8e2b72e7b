//! Draws any form that the model describes. The model decides which fields exist and what an edit does, so this
//! folder knows no particular field of a workload.

mod field;
mod list;
mod pairs;
mod picker;
mod state;
mod watchers;

pub use self::{
    picker::{image_box, suggest},
    state::FormState,
};
