//! Finds what a process can have only once: a listening address, or a plugin's global state.

use corefile_syntax::Word;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bind::{binds_nothing, bound_addresses};
use super::{Checked, Effect, Key, Problem};
use crate::catalog::{SCHEMES, Span, spans, split_host_port};
use crate::engine::{Program, Server, is_variable};
use crate::release::Releases;

pub fn check<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    set_up_twice(program, checked);
    shared_ports(program, checked);
    nothing_served(program, checked);
}

fn set_up_twice<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    let mut seen = FxHashSet::default();
    for server in program.servers.iter().filter(|server| !server.keys.is_empty()) {
        let per_key = if server.keys.len() > 1 { spans::SETUP_PER_KEY.releases } else { Releases::NONE };
        let mut done = 0;
        // Where a plugin repeats in a block, its last address counts.
        for (stanza, plugin) in server.stanzas.iter().rev().filter_map(|stanza| Some((stanza, stanza.plugin?))) {
            let limited = plugin.once_per_file | plugin.once_per_address;
            if limited.is_empty() || done & plugin.bit != 0 {
                continue;
            }
            done |= plugin.bit;
            let address = plugin.address.map(|default| stanza.args().first().map_or(default, |word| &word.value));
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
                Problem::said(stanza.name(), Effect::Conflict, "set-up-twice", message).in_plugin(plugin, releases),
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
struct Ports<'a>(FxHashMap<(usize, u16, Hosts<'a>), SmallVec<[Listener<'a>; 1]>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hosts<'a> {
    Every,
    One(&'a str),
    /// A sample of those on single addresses: one for each owner and set of releases.
    Some,
}

impl<'a> Ports<'a> {
    fn open(&mut self, server: &Server, listener: Listener<'a>, checked: &mut Checked<'a>) {
        let place = |hosts| (server.root, listener.port, hosts);
        let at = |hosts| self.0.get(&place(hosts)).into_iter().flatten();
        let (own, overlapping) = match listener.host {
            "" | "0.0.0.0" | "::" => (Hosts::Every, Hosts::Some),
            "localhost" => (Hosts::One("127.0.0.1"), Hosts::Every),
            host => (Hosts::One(host), Hosts::Every),
        };
        let is_shared = |other: &Listener| other.owner == listener.owner && other.host == listener.host;
        let is_open = at(own).any(|other| is_shared(other) && other.releases == listener.releases);
        if is_open || listener.port == 0 || is_variable(listener.host) {
            return;
        }
        for other in at(own).chain(at(overlapping)).filter(|other| !is_shared(other)) {
            let span = exclusive(other, &listener);
            // An unseen `bind` could set the two apart.
            let effect = if server.incomplete { Effect::Unknown } else { Effect::Conflict };
            let problem = Problem::in_span(listener.at, effect, span);
            checked.report(Problem { releases: span.releases & other.releases & listener.required, ..problem });
        }
        let is_alike = |other: &Listener| other.owner == listener.owner && other.releases == listener.releases;
        if own != Hosts::Every && !at(Hosts::Some).any(is_alike) {
            self.0.entry(place(Hosts::Some)).or_default().push(listener);
        }
        self.0.entry(place(own)).or_default().push(listener);
    }
}

fn shared_ports<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    let mut ports = Ports::default();
    let servers = || program.servers.iter().filter(|server| !server.keys.is_empty());
    // The plugins that serve HTTP, in the order that they open their ports, each with its releases and `required`.
    let early = spans::METRICS_PORT_OPENED_FIRST.releases;
    for (name, releases, required) in [
        ("prometheus", early, Releases::NONE),
        ("ready", Releases::ALL, Releases::NONE),
        ("health", Releases::ALL, spans::HEALTH_PORT_REQUIRED.releases),
        ("pprof", Releases::ALL, Releases::ALL),
        ("prometheus", !early, Releases::NONE),
    ] {
        for server in servers() {
            if let Some(listener) = http_listener(server, name, releases, required) {
                ports.open(server, listener, checked);
            }
        }
    }
    for (server, stanza) in servers().flat_map(|server| server.named("dnstap").map(move |stanza| (server, stanza))) {
        if let [at, endpoint, ..] = stanza.args()
            && let Some((_, address)) = endpoint.value.split_once("://").filter(|_| at.is("listen"))
            && let Some((host, Ok(port))) = split_host_port(address).map(|(host, port)| (host, port.parse()))
        {
            let (releases, required) = (Releases::ALL, Releases::NONE);
            ports.open(server, Listener { at, owner: "dnstap", host, port, releases, required }, checked);
        }
    }
    for server in servers() {
        let bound = bound_addresses(server);
        for (key, port) in Key::all(server).filter_map(|key| key.port().map(|port| (key, port))) {
            if !bound.is_empty() && !checked.may_compare(bound.len(), key.word) {
                break;
            }
            for &host in if bound.is_empty() { &[""] } else { &bound[..] } {
                let (at, owner, releases) = (key.word, key.scheme.name, key.scheme.releases);
                ports.open(server, Listener { at, owner, host, port, releases, required: releases }, checked);
                // A release that lacks the scheme serves plain DNS there.
                if releases != Releases::ALL {
                    let (owner, releases) = (SCHEMES[0].name, !releases);
                    let port = if key.suffix.is_empty() { SCHEMES[0].port } else { port };
                    ports.open(server, Listener { at, owner, host, port, releases, required: releases }, checked);
                }
            }
        }
    }
}

fn http_listener<'a>(
    server: &Server<'a>,
    owner: &'static str,
    releases: Releases,
    required: Releases,
) -> Option<Listener<'a>> {
    let stanza = server.named(owner).last()?;
    let plugin = stanza.plugin?;
    let (host, port) = split_host_port(stanza.args().first().map_or(plugin.address?, |word| &word.value))?;
    Some(Listener {
        at: stanza.name(),
        owner,
        host,
        port: match port {
            "http" => 80,
            "https" => 443,
            _ => port.parse().ok()?,
        },
        releases: plugin.releases & releases,
        required,
    })
}

/// The releases on which two listeners cannot share a port.
fn exclusive(first: &Listener, second: &Listener) -> &'static Span {
    if first.owner == "dnstap" && second.owner != "quic" && second.owner != "https3" {
        &spans::TAP_PORT_TAKEN
    } else if first.owner == "dns" && second.owner == "dns" {
        &spans::ADDRESSES_SHARE_PORT
    } else {
        &spans::SCHEMES_SHARE_PORT
    }
}

/// With nothing to listen on, the process exits as soon as it has started.
fn nothing_served<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    let Some(server) = program.servers.first().filter(|_| program.missing.is_empty()) else { return };
    let mut keys = program.servers.iter().flat_map(|server| server.keys);
    if let Some(key) = server.keys.first().filter(|_| keys.all(|key| key.value.starts_with("unix://"))) {
        checked.report(Problem::in_span(key, Effect::Conflict, &spans::UNIX_KEY_REFUSED));
    }
    if let Some(bind) = server.named("bind").next().filter(|_| program.servers.iter().all(binds_nothing)) {
        let message = "`except` leaves no address to listen on, so the server exits at once. Bind another address.";
        checked.report(Problem::said(bind.name(), Effect::Conflict, "combination-refused", message));
    }
}
