//! What a release does with a query: which block takes it, which plugins see it, and who answers.
//!
//! One interpreter runs over the catalog's orders and roles. It serves three ends: a name that the user asks about,
//! the lines that no query reaches, and the comparison of two files on two releases.

mod aims;
mod audience;
mod blocks;
mod budget;
mod chain;
mod compare;
mod doubts;
mod handlers;
mod listeners;
mod lookups;
mod name;
mod obstacle;
mod path;
mod pattern;
mod probe;
mod router;
mod samples;
mod stage;
mod strays;
mod subnet;
mod trace;
mod unreached;
mod view;
mod walk;
mod zones;

pub use blocks::{HiddenBlock, UnboundBlock, hidden_blocks, unbound_blocks};
pub use compare::{Difference, differences};
pub use handlers::{Handler, ROUTING_OPTIONS, Rewrite};
pub use listeners::BlockId;
pub use lookups::{examples, lookups};
pub use name::{ODD_LABELS, Question, dotted, is_inside, shown};
pub use obstacle::Obstacle;
pub use path::{Effect, Ending, Mark, Path, Reply, WordId};
pub use pattern::{Pattern, lacks_final_dot};
pub use probe::Probe;
pub use router::Router;
pub use subnet::Subnet;
pub use unreached::{Unreached, unreached};
