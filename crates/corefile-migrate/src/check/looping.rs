//! Finds a server block that forwards every query to itself, which `loop` answers by ending the process.

use corefile_syntax::Word;

use super::bind::bound_addresses;
use super::{Checked, Effect, Key, Problem};
use crate::catalog::{Plugin, SCHEMES, split_host_port};
use crate::engine::Server;

/// Plugins that may answer or redirect the probe before it is forwarded.
const INTERCEPTORS: &str = "acl auto erratic etcd file hosts kubernetes rewrite secondary template view";

pub fn check<'a>(plugin: &'static Plugin, server: &Server<'a>, checked: &mut Checked<'a>) {
    // A second `loop` is refused in any event.
    let Some(upstream) = (server.repeated & plugin.bit == 0).then(|| own_address(server)).flatten() else { return };
    let certain = !server.incomplete && !INTERCEPTORS.split(' ').any(|name| server.has(name));
    let message = "This upstream is the server block's own address, so `loop` ends the process as soon as its probe \
                   comes back. Forward to another server.";
    let effect = if certain { Effect::Conflict } else { Effect::Unknown };
    checked.report(Problem::said(upstream, effect, "forwards-to-itself", message).in_plugin(plugin, plugin.releases));
}

/// The first upstream for the root zone, if all of them are the block's own listener.
fn own_address<'a>(server: &Server<'a>) -> Option<&'a Word<'a>> {
    let forward = server.named("forward").chain(server.named("proxy")).next()?;
    let (_, upstreams) = forward.args().split_first().filter(|(from, _)| from.is("."))?;
    let port = Key::all(server).next().filter(|key| key.scheme.name == SCHEMES[0].name)?.port()?;
    let bound = bound_addresses(server);
    let is_own = |word: &Word| {
        let (host, to) = split_host_port(&word.value).unwrap_or((&word.value, "53"));
        let listens = if bound.is_empty() { host.starts_with("127.") || host == "::1" } else { bound.contains(&host) };
        listens && to.parse() == Ok(port)
    };
    upstreams.first().filter(|_| upstreams.iter().all(is_own) && forward.lines("except").next().is_none())
}
