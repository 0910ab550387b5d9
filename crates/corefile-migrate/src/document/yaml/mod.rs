//! YAML and JSON as a tree of byte ranges, and edits in the document's own style.

pub mod entries;
mod parse;
pub mod scalar;
mod shadow;
mod tree;

pub use tree::{Kind, Node, NodeId, Tree};
