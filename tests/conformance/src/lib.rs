//! Runs Corefiles on real CoreDNS releases.
