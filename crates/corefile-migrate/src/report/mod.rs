//! The public functions, and the one place that assembles their answer.

mod analyse;
mod assemble;
mod draft;
mod explain;
mod ids;
pub mod outline;
mod types;

pub use analyse::{Analysis, analyse, check, corefile_in, image_in, migrate};
pub use explain::{CodeList, ExplainedCode, Explanation, ListedCode, explain, explain_all};
pub use types::{ChangedFile, MissingImport, Report};
