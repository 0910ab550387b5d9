//! Keeps a model together with the texts that it points into, so that it outlives the round that built it.

use std::rc::Rc;

use corefile_syntax::words;
use index_vec::IndexVec;
use self_cell::self_cell;

use super::expand::expand;
use super::source::{Resolve, SourceId, Sources};
use super::whole::{Model, Text};
use crate::error::Error;

type Texts<'a> = IndexVec<SourceId, Text<'a>>;

self_cell! {
    struct Lexed {
        owner: IndexVec<SourceId, Rc<String>>,
        #[covariant]
        dependent: Texts,
    }
}

self_cell! {
    struct Expanded {
        owner: Lexed,
        #[covariant]
        dependent: Model,
    }
}

pub struct Resolved(Expanded);

impl Resolved {
    /// `texts` are what the `sources` hold now.
    pub fn new(texts: IndexVec<SourceId, Rc<String>>, sources: &Sources, resolve: Resolve) -> Result<Self, Error> {
        let lexed = Lexed::new(texts, |texts| {
            texts.iter_enumerated().map(|(id, text)| Text { text, words: words(text, id.raw()) }).collect()
        });
        Expanded::try_new(lexed, |lexed| expand(lexed.borrow_dependent(), sources, resolve)).map(Self)
    }

    pub fn model(&self) -> &Model<'_> {
        self.0.borrow_dependent()
    }
}
