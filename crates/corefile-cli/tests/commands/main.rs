//! End-to-end tests of both binaries.

mod cases;
mod peer_suite;
mod support;
#[cfg(unix)]
mod system;
