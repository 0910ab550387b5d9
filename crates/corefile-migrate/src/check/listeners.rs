//! Finds what a process can have only once: a listening address, or a plugin's global state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::zones::bound_addresses;
use super::{Checked, Effect, Key, Problem};
use crate::catalog::spans;
use crate::engine::Program;
use crate::release::Releases;

pub fn check<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    set_up_twice(program, checked);
    if program.servers.iter().flat_map(Key::all).any(|key| key.scheme.name != "dns") {
        shared_ports(program, checked);
    }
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

fn shared_ports<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    let mut first_scheme = FxHashMap::default();
    for server in &program.servers {
        let address = bound_addresses(server).first().copied();
        for key in Key::all(server).filter(|key| key.port().is_some_and(|port| port != 0)) {
            let first = *first_scheme.entry((server.root, address, key.port())).or_insert(key.scheme);
            if first.name != key.scheme.name {
                let problem = Problem::in_span(key.word, Effect::Conflict, &spans::SCHEMES_SHARE_PORT);
                checked
                    .report(Problem { releases: problem.releases & first.releases & key.scheme.releases, ..problem });
            }
        }
    }
}
