//! The public functions, and the one place that assembles their answer.

mod analyse;
mod assemble;
mod ids;
pub mod outline;
mod types;

pub use analyse::{Analysis, analyse, check, corefile_in, image_in, migrate};
pub use types::{ChangedFile, MissingImport, Report};
