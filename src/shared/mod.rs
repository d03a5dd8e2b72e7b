//! Components that several features use, such as the review of a plan, the form, and the checks of rights. They may
//! fetch data, and know no page.

pub mod badges;
pub mod fixes;
pub mod form;
pub mod image;
pub mod lazy;
pub mod links;
pub mod open_dialog;
pub mod pod_spec;
pub mod pools;
#[cfg(feature = "ssr")]
pub mod report_csv;
pub mod review;
pub mod rights;
pub mod scheduling;
pub mod timeline;
pub mod versions;
