//! The addresses that a server block listens on.

use corefile_syntax::Word;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::engine::{Server, Stanza};

pub type Addresses<'a> = SmallVec<[&'a str; 2]>;

/// The addresses of all `bind` lines, sorted and less their exceptions. Without `bind` there are none, which means
/// every address.
pub fn bound_addresses<'a>(server: &Server<'a>) -> Addresses<'a> {
    let mut addresses: Addresses = server.named("bind").flat_map(kept).collect();
    addresses.sort_unstable();
    addresses
}

/// Whether `except` takes away every address, so that the block opens no listener.
pub fn binds_nothing(server: &Server) -> bool {
    server.named("bind").any(|bind| !bind.args().is_empty()) && server.named("bind").flat_map(kept).next().is_none()
}

fn kept<'a>(stanza: &Stanza<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let except = stanza.lines("except").next_back().map_or(&[][..], |line| &line[1..]);
    let excepted: FxHashSet<&str> = addresses(except).collect();
    addresses(stanza.args()).filter(move |address| !excepted.contains(address))
}

/// Of all interfaces, only loopback has addresses that are known here.
fn addresses<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = &'a str> {
    let of = |word: &'a Word| if word.is("lo") { [Some("127.0.0.1"), Some("::1")] } else { [Some(&*word.value), None] };
    words.iter().flat_map(of).flatten()
}
