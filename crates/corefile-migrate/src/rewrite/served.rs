//! Which server block gets the queries for a zone.

use rustc_hash::FxHashMap;

use super::routes::Zone;
use crate::check::{Key, bound_addresses};
use crate::engine::{Program, Server};

/// Blocks past this many for one zone and port are not compared.
const MAX_BLOCKS: usize = 64;

/// The blocks at each root, port and zone.
pub struct Served<'s, 'a>(FxHashMap<(usize, Option<u16>, String), Vec<&'s Server<'a>>>);

impl<'s, 'a> Served<'s, 'a> {
    pub fn new(program: &'s Program<'a>) -> Self {
        let mut blocks = FxHashMap::<_, Vec<_>>::default();
        for server in &program.servers {
            for (port, zone) in Key::all(server).filter_map(|key| Some((key.port(), Zone::new(key.zone)?))) {
                blocks.entry((server.root, port, zone.0)).or_default().push(server);
            }
        }
        Self(blocks)
    }

    /// Whether queries for `zone` reach `server` through its key for `own`. None if only some of them do.
    pub fn reaches(&self, zone: &Zone, own: &Zone, key: &Key, server: &Server) -> Option<bool> {
        if !own.holds(zone) {
            return Some(false);
        }
        let ours = bound_addresses(server);
        for name in zone.ancestors().take_while(|name| *name != own.0) {
            let others = self.0.get(&(server.root, key.port(), name.to_owned())).map_or(&[][..], Vec::as_slice);
            for other in (others.len() <= MAX_BLOCKS).then_some(others)? {
                let theirs = bound_addresses(other);
                let shared = ours.iter().filter(|address| theirs.contains(address)).count();
                match (ours.is_empty(), theirs.is_empty()) {
                    _ if other.incomplete || other.has("view") => return None,
                    (true, true) => return Some(false),
                    (false, false) if shared == ours.len() => return Some(false),
                    (false, false) if shared == 0 => {}
                    _ => return None,
                }
            }
        }
        Some(true)
    }
}
