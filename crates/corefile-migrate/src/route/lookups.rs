//! One query for each route of a file, for an operator to ask of the running server.

use super::compare::suggested;
use super::name::Question;
use super::path::{Effect, WordId};
use super::probe::Probe;
use super::router::Router;
use crate::catalog::plain_dns;

/// Those that every `nslookup` can ask for.
const COMMON_TYPES: [&str; 7] = ["A", "AAAA", "CNAME", "MX", "PTR", "SRV", "TXT"];

/// At most `limit` queries in plain DNS, to port 53 or else the lowest port.
///
/// A route is a zone of a block, the rewrites on the way and the directive that answers. Those that end in a failure
/// are left out, and so is `kubernetes`, which has a name of its own that must exist.
pub fn lookups(router: &Router, limit: usize) -> Vec<Question> {
    let plain_sockets = |block| {
        router.listeners_of(block).map(|listener| listener.socket).filter(|socket| socket.scheme == plain_dns().name)
    };
    let ports = router.blocks().flat_map(plain_sockets).filter_map(|socket| socket.port);
    let port = ports.min_by_key(|&port| (port != 53, port));
    let (mut routes, mut found) = (Vec::new(), Vec::new());
    for block in router.blocks() {
        let Some(socket) = plain_sockets(block).find(|socket| socket.port == port) else { continue };
        for question in suggested(router, block, false) {
            if found.len() == limit || router.is_exhausted() {
                return found;
            }
            if question.client.is_some()
                || question.name.starts_with('-')
                || !COMMON_TYPES.contains(&question.record_type)
            {
                continue;
            }
            let probe = Probe { socket, question };
            let path = router.path_of(&probe);
            let Some(ending) = path.endings.first().filter(|ending| !ending.is_failure()) else { continue };
            let Some(at) = ending.at.filter(|at| at.plugin() != "kubernetes" || ending.changed.is_some()) else {
                continue;
            };
            let rewrites = path.marks.iter().filter(|mark| mark.effect == Effect::ChangesQuery).map(|mark| mark.word);
            let route: Vec<WordId> =
                path.key.into_iter().chain(rewrites).chain([at.directive.name()]).map(WordId::of).collect();
            if !routes.contains(&route) {
                routes.push(route);
                found.push(probe.question);
            }
        }
    }
    found
}

/// At most `limit` queries to try: one for each zone of a block, first rewrite and directive that ends the query.
pub fn examples<'m>(router: &'m Router<'m>, limit: usize) -> Vec<Probe<'m>> {
    let (mut ends, mut found) = (Vec::new(), Vec::new());
    for block in router.blocks() {
        let Some(socket) = router.listeners_of(block).map(|listener| listener.socket).next() else { continue };
        for question in suggested(router, block, false) {
            if found.len() == limit || router.is_exhausted() {
                return found;
            }
            let probe = Probe { socket, question };
            let path = router.path_of(&probe);
            let last = path.endings.first().and_then(|ending| ending.at).map(|at| at.directive.name());
            let first_change = path.marks.iter().find(|mark| mark.effect == Effect::ChangesQuery).map(|mark| mark.word);
            let end = [path.key, first_change, last].map(|word| word.map(WordId::of));
            if !ends.contains(&end) {
                ends.push(end);
                found.push(probe);
            }
        }
    }
    found
}
