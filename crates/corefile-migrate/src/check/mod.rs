//! Finds what each release refuses or misreads in a model, for all releases in one pass.

mod assumptions;
mod braces;
mod checked;
mod cursor;
mod directives;
mod expression;
mod imports;
mod irregular;
mod keys;
mod listeners;
mod looping;
mod problem;
mod selector;
mod sharing;
mod stream;
mod wording;
mod words;
mod zones;

pub use assumptions::{assumptions, named_files};
pub use checked::Checked;
pub use problem::{Cause, Effect, Problem};
pub use wording::{absent_plugin, explain};

use crate::model::{Model, Sources};
use crate::release::Releases;

/// Every release gets its verdict, but only the problems of the `watched` ones are kept.
pub fn check<'a>(model: &Model<'a>, sources: &'a Sources<'a>, watched: Releases) -> Checked<'a> {
    let mut checked = Checked::new(sources, watched, model.size);
    braces::syntax_errors(model, &mut checked);
    // What the parser made of a text with a syntax error is a guess, and would only give false alarms.
    if !checked.has_syntax_error {
        imports::check(model, &mut checked);
        let mut stream = Vec::new();
        for server in &model.servers {
            directives::check(server, &mut stream, &mut checked);
            keys::check(server, &mut checked);
        }
        zones::check(model, &mut checked);
        listeners::check(model, &mut checked);
        sharing::check(model, &mut checked);
        looping::check(model, &mut checked);
        braces::blame_slips(model, &mut checked);
    }
    words::check(model, &mut checked);
    checked.finish()
}
