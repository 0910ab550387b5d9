//! The values of the coredns Helm chart: renders them as the chart does, and turns edits back into values.

mod doubts;
mod model;
mod render;
mod trace;
mod write;

pub use doubts::doubts;
pub use model::same_servers;
pub use render::{is_values, render};
pub use write::write;
