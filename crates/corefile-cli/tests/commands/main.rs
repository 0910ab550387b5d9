//! End-to-end tests of both binaries.

mod cases;
mod peer_suite;
mod shapes;
mod support;
mod surroundings;
#[cfg(unix)]
mod system;
