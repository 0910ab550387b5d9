//! Which server block gets the queries for a zone.

use rustc_hash::FxHashMap;

use crate::model::{Addresses, Key, Model, ServerBlock, SourceId, Zone};

/// Past this many blocks for one zone and port, or addresses in one block, the split is left to the user.
const MAX_COMPARED: usize = 64;

pub struct Served<'s, 'a> {
    /// The blocks at each root, port and zone.
    blocks: FxHashMap<(SourceId, Option<u16>, String), Vec<usize>>,
    servers: &'s [ServerBlock<'a>],
    addresses: Vec<Addresses<'a>>,
}

impl<'s, 'a> Served<'s, 'a> {
    pub fn new(model: &'s Model<'a>) -> Self {
        let (servers, mut blocks) = (&model.servers, FxHashMap::<_, Vec<_>>::default());
        for (index, server) in servers.iter().enumerate() {
            for (port, zone) in server.keys().filter_map(|key| Some((key.port(), Zone::new(key.zone)?))) {
                blocks.entry((server.root, port, zone.0)).or_default().push(index);
            }
        }
        Self { blocks, servers, addresses: servers.iter().map(ServerBlock::addresses).collect() }
    }

    /// Whether queries for `zone` reach a block of `root` that is bound to `ours`, through its key for `own`.
    /// None if only some of them do, or if that cannot be told.
    pub fn reaches(&self, zone: &Zone, own: &Zone, key: &Key, root: SourceId, ours: &[&str]) -> Option<bool> {
        if !own.holds(zone) {
            return Some(false);
        }
        for name in zone.ancestors().take_while(|name| *name != own.0) {
            let Some(others) = self.blocks.get(&(root, key.port(), name.to_owned())) else { continue };
            if others.len().max(ours.len()) > MAX_COMPARED {
                return None;
            }
            for &index in others {
                let (other, theirs) = (&self.servers[index], &self.addresses[index]);
                let shared = ours.iter().filter(|address| theirs.binary_search(address).is_ok()).count();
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
