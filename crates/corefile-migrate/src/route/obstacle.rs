//! What keeps a query from a line.

use corefile_syntax::Word;

use super::path::{Mark, Reply};

/// From the nearest to the farthest.
#[derive(Clone, Copy)]
pub enum Obstacle<'m> {
    /// A plugin that lacks the name, and replies so instead of falling through.
    Miss(Mark<'m>, Reply<'m>),
    Line(Mark<'m>),
    /// An entry's name is outside the zones of its own plugin.
    OwnZones,
    /// The block with this key.
    Block(&'m Word<'m>),
    NoBlock,
}

impl<'m> Obstacle<'m> {
    pub fn word(self) -> Option<&'m Word<'m>> {
        match self {
            Self::Miss(at, _) | Self::Line(at) => Some(at.word),
            Self::Block(key) => Some(key),
            Self::OwnZones | Self::NoBlock => None,
        }
    }

    pub fn distance(self) -> u8 {
        match self {
            Self::Miss(..) => 0,
            Self::Line(_) => 1,
            Self::OwnZones => 2,
            Self::Block(_) => 3,
            Self::NoBlock => 4,
        }
    }
}
