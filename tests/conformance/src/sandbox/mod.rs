//! A private machine for one run: a network with nothing but loopback, and a root folder with nothing but fixtures.

mod inside;
#[cfg(target_os = "linux")]
mod linux;

pub use inside::{BINARIES, Sandbox};
#[cfg(target_os = "linux")]
pub use linux::{isolated, prepare};

#[cfg(not(target_os = "linux"))]
pub fn prepare() -> anyhow::Result<()> {
    anyhow::bail!("namespaces need Linux")
}

#[cfg(not(target_os = "linux"))]
pub fn isolated<T>(_: &std::path::Path, _: impl FnOnce(&Sandbox) -> anyhow::Result<T>) -> anyhow::Result<T> {
    anyhow::bail!("namespaces need Linux")
}
