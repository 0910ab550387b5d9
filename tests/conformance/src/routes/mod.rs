//! Asks real releases who answers, on random Corefiles, and holds `route` to what they did.
//!
//! The generator never asks the engine or its catalog what a plugin does, so that the two cannot share a mistake.

pub mod engine;
pub mod generate;
pub mod judge;
mod marks;
mod names;
mod plugins;
pub mod record;
pub mod recording;
mod reply;
mod stubs;
