//! The plugins and the facts, as the build compiled them.

use super::code::Code;
use super::fact::{Commit, Evidence, Fact, HttpListener, Scheme, Statement};
use super::function::{Function, Type};
use super::pattern::{Edge, Gate, Pattern, State};
use super::plugin::{
    Check, Condition, Grade, LinePattern, Networks, Plugin, PluginOption, Purpose, Refusal, Repeats, Rule, Skip, Split,
    Swap, Transfers,
};
use crate::release::{Release, Releases};

include!(concat!(env!("OUT_DIR"), "/plugins.rs"));

/// The stock plugin of this name, in any release.
pub fn plugin(name: &str) -> Option<&'static Plugin> {
    plugin_index(name).map(|index| &PLUGINS[index])
}

/// The scheme of a key that names none. The schemes are in the order of their names, and `dns` comes first.
pub fn plain_dns() -> &'static Scheme {
    &SCHEMES[0]
}
