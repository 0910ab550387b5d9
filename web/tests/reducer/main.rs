//! The reducer, without a browser.

mod choices;
mod files;
mod random;
mod releases;
mod report;
mod support;
mod undo;
