//! Runs Corefiles on real CoreDNS releases, and holds `check` to what they did.

pub mod agreement;
pub mod answers;
pub mod case;
pub mod checkout;
pub mod engine_tests;
pub mod fixtures;
pub mod generate;
pub mod guard;
mod kubernetes;
mod local;
pub mod migrations;
pub mod outcome;
mod paths;
pub mod record;
pub mod results;
pub mod rollouts;
pub mod routes;
pub mod sandbox;
pub mod server;
pub mod unjudged;

pub use paths::{files, path};
