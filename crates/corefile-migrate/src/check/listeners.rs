//! Finds what a process can have only once: a listening address, or a plugin's global state.

use corefile_syntax::Word;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{Code, HTTP_LISTENERS, HttpListener, Statement, facts, is_variable, plain_dns, split_host_port};
use crate::model::{Model, ServerBlock, SourceId};
use crate::release::Releases;

pub fn check<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    set_up_twice(model, checked);
    shared_ports(model, checked);
    nothing_served(model, checked);
}

fn set_up_twice<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let mut seen = FxHashSet::default();
    for server in model.servers.iter().filter(|server| !server.key_words.is_empty()) {
        let per_key = if server.key_words.len() > 1 { facts::SETUP_PER_KEY.releases } else { Releases::NONE };
        let mut done = 0;
        // Where a plugin repeats in a block, its last address counts.
        for (directive, plugin) in server.stock().rev() {
            let limited = plugin.once_per_file | plugin.once_per_address;
            if limited.is_empty() || done & plugin.bit != 0 {
                continue;
            }
            done |= plugin.bit;
            let address = directive.listen_address();
            let releases = if seen.insert((server.root, plugin.name, address)) { limited & per_key } else { limited };
            let message = match address {
                _ if (releases & checked.watched).is_empty() => String::new(),
                Some(address) => format!(
                    "On {limited} `{}` opens `{address}` for every zone of every block that has it, and the second time fails. \
                     Keep it in one block with a single zone.",
                    plugin.name
                ),
                None => format!(
                    "On {limited} `{}` crashes when it is set up twice. Use it in one server block only.",
                    plugin.name
                ),
            };
            checked.report(
                Problem::new(directive.name(), Effect::Conflict, Code::SetUpTwice, message).in_plugin(plugin, releases),
            );
        }
    }
}

/// A TCP socket that the server opens.
#[derive(Clone, Copy)]
struct Listener<'a> {
    at: &'a Word<'a>,
    /// A plugin or a scheme.
    owner: &'static str,
    /// Empty for every address.
    host: &'a str,
    port: u16,
    releases: Releases,
    /// The releases that stop if they cannot open it.
    required: Releases,
}

/// The open listeners, filed so that each new one is compared with only a few.
#[derive(Default)]
struct Ports<'a>(FxHashMap<(SourceId, u16, Hosts<'a>), SmallVec<[Listener<'a>; 1]>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hosts<'a> {
    Every,
    One(&'a str),
    /// A sample of those on single addresses: one for each owner and set of releases.
    Some,
}

impl<'a> Ports<'a> {
    fn open(&mut self, server: &ServerBlock, listener: Listener<'a>, checked: &mut Checked<'a>) {
        let place = |hosts| (server.root, listener.port, hosts);
        let at = |hosts| self.0.get(&place(hosts)).into_iter().flatten();
        let (own, overlapping) = match listener.host {
            "" | "0.0.0.0" | "::" => (Hosts::Every, Hosts::Some),
            "localhost" => (Hosts::One("127.0.0.1"), Hosts::Every),
            host => (Hosts::One(host), Hosts::Every),
        };
        let is_shared = |other: &Listener| other.owner == listener.owner && other.host == listener.host;
        let at_own = at(own);
        let is_open = at_own.clone().any(|other| is_shared(other) && other.releases == listener.releases);
        if is_open || listener.port == 0 || is_variable(listener.host) {
            return;
        }
        for other in at_own.chain(at(overlapping)).filter(|other| !is_shared(other)) {
            // An unseen `bind` could set the two apart.
            let effect = if server.incomplete { Effect::Unknown } else { Effect::Conflict };
            let problem = Problem::stated(listener.at, effect, exclusive(other, &listener));
            checked.report(Problem { releases: problem.releases & other.releases & listener.required, ..problem });
        }
        let is_alike = |other: &Listener| other.owner == listener.owner && other.releases == listener.releases;
        if own != Hosts::Every && !at(Hosts::Some).any(is_alike) {
            self.0.entry(place(Hosts::Some)).or_default().push(listener);
        }
        self.0.entry(place(own)).or_default().push(listener);
    }
}

fn shared_ports<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let mut ports = Ports::default();
    let servers = || model.servers.iter().filter(|server| !server.key_words.is_empty());
    for kind in HTTP_LISTENERS.iter().filter(|kind| model.has(kind.plugin)) {
        for server in servers() {
            if let Some(listener) = http_listener(server, kind) {
                ports.open(server, listener, checked);
            }
        }
    }
    for (server, directive) in
        servers().flat_map(|server| server.named("dnstap").map(move |directive| (server, directive)))
    {
        if let [at, endpoint, ..] = directive.args()
            && at.is("listen")
            && let Some((_, address)) = endpoint.value.split_once("://")
            && let Some((host, Ok(port))) = split_host_port(address).map(|(host, port)| (host, port.parse()))
        {
            let (releases, required) = (Releases::ALL, Releases::NONE);
            ports.open(server, Listener { at, owner: "dnstap", host, port, releases, required }, checked);
        }
    }
    for server in servers() {
        let bound = server.addresses();
        for (key, port) in server.keys().filter_map(|key| key.port().map(|port| (key, port))) {
            if !bound.is_empty() && !checked.may_compare(bound.len(), key.word) {
                break;
            }
            for &host in if bound.is_empty() { &[""] } else { &bound[..] } {
                let (at, owner, releases) = (key.word, key.scheme.name, key.scheme.releases);
                ports.open(server, Listener { at, owner, host, port, releases, required: releases }, checked);
                // A release that lacks the scheme serves plain DNS there.
                if releases != Releases::ALL {
                    let (owner, releases) = (plain_dns().name, !releases);
                    let port = if key.suffix.is_empty() { plain_dns().port } else { port };
                    ports.open(server, Listener { at, owner, host, port, releases, required: releases }, checked);
                }
            }
        }
    }
}

fn http_listener<'a>(server: &ServerBlock<'a>, kind: &HttpListener) -> Option<Listener<'a>> {
    let directive = server.named(kind.plugin).last()?;
    let (host, port) = split_host_port(directive.listen_address()?)?;
    Some(Listener {
        at: directive.name(),
        owner: kind.plugin,
        host,
        port: match port {
            "http" => 80,
            "https" => 443,
            _ => port.parse().ok()?,
        },
        releases: directive.plugin?.releases & kind.releases,
        required: kind.required,
    })
}

/// The releases on which two listeners cannot share a port.
fn exclusive(first: &Listener, second: &Listener) -> &'static Statement {
    if first.owner == "dnstap" && second.owner != "quic" && second.owner != "https3" {
        &facts::TAP_PORT_TAKEN
    } else if first.owner == "dns" && second.owner == "dns" {
        &facts::ADDRESSES_SHARE_PORT
    } else {
        &facts::SCHEMES_SHARE_PORT
    }
}

/// With nothing to listen on, the process exits as soon as it has started.
fn nothing_served<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let Some(server) = model.servers.first() else { return };
    if model.missing_imports().next().is_some() {
        return;
    }
    let mut keys = model.servers.iter().flat_map(|server| server.key_words);
    if let Some(key) = server.key_words.first()
        && keys.all(|key| key.value.starts_with("unix://"))
    {
        checked.report(Problem::stated(key, Effect::Conflict, &facts::UNIX_KEY_REFUSED));
    }
    if let Some(bind) = server.named("bind").next()
        && model.servers.iter().all(ServerBlock::binds_nothing)
    {
        let message = "`except` leaves no address to listen on, so the server exits at once. Bind another address.";
        checked.report(Problem::new(bind.name(), Effect::Conflict, Code::CombinationRefused, message));
    }
}
