//! Finds a server block whose queries are forwarded back to it, which `loop` answers by ending the process.

use corefile_syntax::Word;
use rustc_hash::{FxHashMap, FxHashSet};

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{Code, plugin, split_host_port};
use crate::model::{Addresses, Key, Model, ServerBlock, SourceId};

pub fn check<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let Some(plugin) = plugin("loop") else { return };
    let any_bound = model.has("bind");
    let mut receivers = None;
    for (start, server) in model.servers.iter().enumerate().filter(|(_, server)| server.has("loop")) {
        let Some(key) = server.keys().next() else { continue };
        if !any_bound && !upstreams(server, key.zone).iter().any(|upstream| is_loopback(address(upstream).0)) {
            continue;
        }
        let receivers = receivers.get_or_insert_with(|| Receivers::new(&model.servers));
        if let Some((upstream, effect)) = receivers.follow_probe(start, &key, checked) {
            let message = "This upstream leads back to the server block's own address, so `loop` ends the process as \
                           soon as its probe comes back. Forward to another server.";
            let problem = Problem::new(upstream, effect, Code::ForwardsToItself, message);
            checked.report(problem.in_plugin(plugin, plugin.releases));
        }
    }
}

/// Tells which block receives a query that is sent to an address. Blocks are named by their index.
struct Receivers<'p, 'a> {
    servers: &'p [ServerBlock<'a>],
    addresses: Vec<Addresses<'a>>,
    /// The blocks that serve plain DNS at each root and port, by zone.
    blocks: FxHashMap<(SourceId, u16), FxHashMap<String, Vec<usize>>>,
}

impl<'p, 'a> Receivers<'p, 'a> {
    fn new(servers: &'p [ServerBlock<'a>]) -> Self {
        let mut blocks = FxHashMap::<_, FxHashMap<_, Vec<_>>>::default();
        for (index, server) in servers.iter().enumerate() {
            for key in server.keys().filter(|key| key.is_plain_dns()) {
                let Some(port) = key.port() else { continue };
                blocks.entry((server.root, port)).or_default().entry(normal(key.zone)).or_default().push(index);
            }
        }
        Self { servers, addresses: servers.iter().map(ServerBlock::addresses).collect(), blocks }
    }

    /// If the probe of block `start` comes back to it: the upstream that it left by, and how sure that is.
    fn follow_probe(&self, start: usize, key: &Key<'a>, checked: &mut Checked<'a>) -> Option<(&'a Word<'a>, Effect)> {
        let zone = normal(key.zone);
        let (mut current, mut first_upstream, mut effect) = (start, None, Effect::Conflict);
        let mut visited = FxHashSet::default();
        while visited.insert(current) {
            let server = &self.servers[current];
            if !checked.may_compare(server.directives.len(), key.word) {
                return None;
            }
            let upstreams = upstreams(server, key.zone);
            let receivers: Vec<Option<usize>> =
                upstreams.iter().map(|upstream| self.receiver(upstream, &zone, start, checked)).collect();
            let back = receivers.iter().position(|&receiver| receiver == Some(start));
            let taken = back.or(receivers.iter().position(Option::is_some))?;
            let upstream = *first_upstream.get_or_insert(&upstreams[taken]);
            if may_intercept(server) || receivers.iter().any(|&receiver| receiver != receivers[taken]) {
                effect = Effect::Unknown;
            }
            if back.is_some() {
                return Some((upstream, effect));
            }
            current = receivers[taken]?;
        }
        None
    }

    /// The block with the longest zone around `zone` that listens on `upstream`. Of several, `start` goes first.
    fn receiver(&self, upstream: &'a Word<'a>, zone: &str, start: usize, checked: &mut Checked<'a>) -> Option<usize> {
        if !checked.may_compare(1, upstream) {
            return None;
        }
        let (host, port) = address(upstream);
        let zones = self.blocks.get(&(self.servers[start].root, port.parse().ok()?))?;
        let listens = |block: usize| match &self.addresses[block][..] {
            [] => is_loopback(host),
            bound => bound.binary_search(&host).is_ok(),
        };
        let ancestors = zone.match_indices('.').map(|(dot, _)| &zone[dot + 1..]);
        for blocks in [zone].into_iter().chain(ancestors).chain([""]).filter_map(|zone| zones.get(zone)) {
            if blocks.binary_search(&start).is_ok() && listens(start) {
                return Some(start);
            }
            if !checked.may_compare(blocks.len(), upstream) {
                return None;
            }
            if let Some(&block) = blocks.iter().find(|&&block| listens(block)) {
                return Some(block);
            }
        }
        None
    }
}

/// Whether the block may answer or redirect the probe instead of forwarding it.
fn may_intercept(server: &ServerBlock) -> bool {
    let excepts = server.directives.iter().any(|directive| directive.lines("except").next().is_some());
    excepts || server.incomplete || server.stock().any(|(_, plugin)| plugin.intercepts)
}

/// Where the block sends all of `zone`.
fn upstreams<'a>(server: &ServerBlock<'a>, zone: &str) -> &'a [Word<'a>] {
    let forward = server.named("forward").chain(server.named("proxy")).next();
    let args = forward.and_then(|forward| forward.args().split_first());
    let covers = |from: &Word| from.is(".") || from.value.trim_end_matches('.') == zone.trim_end_matches('.');
    args.filter(|(from, _)| covers(from)).map_or(&[], |(_, upstreams)| upstreams)
}

/// The host and the port.
fn address<'a>(upstream: &'a Word) -> (&'a str, &'a str) {
    let address = upstream.value.trim_start_matches("dns://");
    split_host_port(address).unwrap_or((address, "53"))
}

fn is_loopback(host: &str) -> bool {
    host.starts_with("127.") || host == "::1"
}

/// No name is longer than 255 bytes, and a longer zone is refused already.
fn normal(zone: &str) -> String {
    zone.trim_end_matches('.').chars().take(255).map(|c| c.to_ascii_lowercase()).collect()
}
