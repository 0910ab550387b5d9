//! What an expression of `view` can call.

use super::fact::Evidence;
use crate::release::Releases;

pub struct Function {
    pub name: &'static str,
    pub arguments: &'static [Type],
    pub result: Type,
    /// The expression library provides it, and not CoreDNS.
    pub from_library: bool,
    pub releases: Releases,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    Number,
    Condition,
}
