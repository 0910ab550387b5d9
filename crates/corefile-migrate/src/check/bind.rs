//! The addresses that a server block listens on.

use corefile_syntax::Word;
use smallvec::SmallVec;

use crate::engine::{Server, Stanza};

/// Addresses past this many in one block are not compared, which keeps the work linear.
const MAX_ADDRESSES: usize = 64;

/// The addresses of all `bind` lines, less their exceptions. Without `bind` there are none, which means every address.
pub fn bound_addresses<'a>(server: &Server<'a>) -> SmallVec<[&'a str; 2]> {
    server.named("bind").flat_map(kept).take(MAX_ADDRESSES).collect()
}

/// Whether `except` takes away every address, so that the block opens no listener.
pub fn binds_nothing(server: &Server) -> bool {
    server.named("bind").any(|bind| !bind.args().is_empty()) && bound_addresses(server).is_empty()
}

fn kept<'a>(stanza: &Stanza<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let except = stanza.lines("except").next_back().map_or(&[][..], |line| &line[1..]);
    addresses(stanza.args()).filter(move |address| addresses(except).all(|excepted| excepted != *address))
}

/// Of all interfaces, only loopback has addresses that are known here.
fn addresses<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = &'a str> {
    let of = |word: &'a Word| if word.is("lo") { [Some("127.0.0.1"), Some("::1")] } else { [Some(&*word.value), None] };
    words.iter().take(MAX_ADDRESSES).flat_map(of).flatten()
}
