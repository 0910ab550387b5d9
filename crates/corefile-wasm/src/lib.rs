//! The engine for JavaScript. `npm/index.ts` loads the module and gives the functions their types.

mod argument;
#[cfg(all(test, target_arch = "wasm32"))]
mod browser_test;
pub mod functions;
mod options;
