//! The playground page and its embed.
//!
//! Everything but `view`, `host`, `later` and `playground` is free of the browser, and is tested natively.

pub mod analysis;
pub mod examples;
pub mod export;
pub mod share;
pub mod state;
pub mod summary;
pub mod text;
pub mod work;

#[cfg(target_arch = "wasm32")]
pub mod host;
#[cfg(target_arch = "wasm32")]
pub mod later;
#[cfg(target_arch = "wasm32")]
pub mod playground;
#[cfg(target_arch = "wasm32")]
pub mod view;
