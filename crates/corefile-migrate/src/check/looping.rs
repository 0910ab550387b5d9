//! Finds a server block whose queries are forwarded back to it, which `loop` answers by ending the process.

use corefile_syntax::Word;

use super::bind::bound_addresses;
use super::{Checked, Effect, Key, Problem};
use crate::catalog::{SCHEMES, plugin, split_host_port};
use crate::engine::{Program, Server};

/// Plugins that may answer or redirect the probe before it is forwarded.
const INTERCEPTORS: &str = "acl auto erratic etcd file hosts kubernetes rewrite secondary template view";
/// A probe is followed for this many blocks, through so many others of so many words. That keeps the work linear.
const MAX_PROBES: usize = 64;
const MAX_RELAYS: usize = 8;
const MAX_RELAY_WORDS: usize = 1000;

pub fn check<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    let mut relays = Vec::new();
    for (index, server) in program.servers.iter().filter(|server| server.has("loop")).enumerate() {
        if index == 0 {
            relays.extend(program.servers.iter().filter(|other| is_relay(other)).take(MAX_RELAYS));
        } else if index == MAX_PROBES {
            relays.clear();
        }
        let Some((plugin, key)) = plugin("loop").zip(Key::all(server).next()) else { continue };
        let (mut hop, mut first, mut certain) = (server, None, true);
        for _ in 0..MAX_RELAYS {
            let upstreams = upstreams(hop, key.zone);
            let candidates = std::iter::once(server).chain(relays.iter().copied().filter(|it| it.root == server.root));
            let mut reached =
                candidates.filter_map(|next| Some((next, upstreams.iter().find(|to| listens(next, to))?)));
            let Some((next, upstream)) = reached.next() else { break };
            let excepts = hop.stanzas.iter().any(|stanza| stanza.lines("except").next().is_some());
            let intercepted = excepts || hop.incomplete || INTERCEPTORS.split(' ').any(|name| hop.has(name));
            certain &= !intercepted && upstreams.iter().all(|to| listens(next, to));
            let first = *first.get_or_insert(upstream);
            if std::ptr::eq(next, server) {
                let message = "This upstream leads back to the server block's own address, so `loop` ends the process as \
                               soon as its probe comes back. Forward to another server.";
                let effect = if certain { Effect::Conflict } else { Effect::Unknown };
                let problem = Problem::said(first, effect, "forwards-to-itself", message);
                checked.report(problem.in_plugin(plugin, plugin.releases));
                break;
            }
            hop = next;
        }
    }
}

fn is_relay(server: &Server) -> bool {
    let words = server.stanzas.iter().map(|stanza| stanza.words.len() + stanza.expanded.len());
    Key::all(server).any(|key| key.zone == ".") && words.sum::<usize>() <= MAX_RELAY_WORDS
}

/// Where the block sends all of `zone`.
fn upstreams<'a>(server: &Server<'a>, zone: &str) -> &'a [Word<'a>] {
    let forward = server.named("forward").chain(server.named("proxy")).next();
    let args = forward.and_then(|forward| forward.args().split_first());
    let covers = |from: &Word| from.is(".") || from.value.trim_end_matches('.') == zone.trim_end_matches('.');
    args.filter(|(from, _)| covers(from)).map_or(&[], |(_, upstreams)| &upstreams[..upstreams.len().min(15)])
}

fn listens(server: &Server, upstream: &Word) -> bool {
    let address = upstream.value.trim_start_matches("dns://");
    let (host, port) = split_host_port(address).unwrap_or((address, "53"));
    let is_port =
        |key: Key| key.scheme.name == SCHEMES[0].name && key.port().is_some_and(|own| port.parse() == Ok(own));
    Key::all(server).take(MAX_RELAYS).any(is_port) && {
        let bound = bound_addresses(server);
        if bound.is_empty() { host.starts_with("127.") || host == "::1" } else { bound.contains(&host) }
    }
}
