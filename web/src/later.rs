//! Code that checking and migrating do not need. It is in a second wasm file, which loads when a part asks for it.

/// Proof that the second file has been loaded.
#[derive(Clone, Copy, PartialEq)]
pub struct Later(pub(crate) ());

impl Later {
    /// The build moves whatever only this calls. It finds it by name, so it must not be inlined.
    #[inline(never)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}
