//! The components, one to a file. They draw the state and send actions, and decide nothing about a Corefile.

mod actions;
mod advisories;
mod app;
mod cluster;
mod code;
mod diff;
mod editor;
mod findings;
mod history;
mod image;
mod input;
mod picker;
mod releases;
mod result;
pub mod root;
mod same;
pub mod setup;
mod share;
mod strip;
mod verdict;
mod waiting;
pub mod widgets;
