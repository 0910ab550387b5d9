//! What a release does with a query: which block takes it, which plugins see it, and who answers.
//!
//! One interpreter runs over the catalog's orders and roles. It serves three ends: a name that the user asks about,
//! the lines that no query reaches, and the comparison of two files on two releases.

mod aims;
mod blocks;
mod budget;
mod chain;
mod compare;
mod handlers;
mod listeners;
mod name;
mod path;
mod pattern;
mod router;
mod stage;
mod subnet;
mod unreached;
mod view;
mod walk;
mod zones;

pub use blocks::{MissedBlock, hidden_blocks, unbound_blocks};
pub use compare::{Difference, differences};
pub use handlers::{Handler, ROUTING_OPTIONS};
pub use name::{Question, dotted, shown};
pub use path::{Effect, Ending, Mark, Path, Reply, WordId};
pub use router::{BlockId, Router};
pub use unreached::{Obstacle, Unreached, unreached};
