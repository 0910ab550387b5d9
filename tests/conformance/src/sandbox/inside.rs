//! What a thread has once it is isolated.

/// Where the folder of binaries appears inside.
pub const BINARIES: &str = "/releases";

/// Proof that this thread is isolated. CoreDNS cannot be started without it.
#[non_exhaustive]
pub struct Sandbox;
