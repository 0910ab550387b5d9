//! The reducer, without a browser.

#![cfg(not(target_arch = "wasm32"))]

mod choices;
mod files;
mod random;
mod releases;
mod report;
mod support;
mod undo;
