//! Adds or offers what kubeadm's Corefile gained between the source and the target.

use super::{Proposal, Repairs, rules};
use crate::catalog::{self, Purpose, Rule, spans};
use crate::engine::{Build, Line, Program, Server, Stanza};
use crate::report::Grade;

pub fn add<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let Some(migration) = &repairs.job.migration else { return };
    let in_cluster = program.servers.iter().any(|server| server.has("kubernetes"));
    let wanted = |rule: &Rule| migration.defaults.unwrap_or(in_cluster && !rule.risky);
    let mut offered = 0;
    for server in &program.servers {
        // Options first: a block that is opened must close before a plugin is added after it.
        let mut added = 0;
        for plugins in [false, true] {
            for (stanza, plugin) in server.stanzas.iter().filter_map(|stanza| Some((stanza, stanza.plugin?))) {
                for rule in plugin
                    .rules
                    .iter()
                    .filter(|rule| rule.purpose == Purpose::Default && rule.add_plugin.is_some() == plugins)
                {
                    if rules::matching(repairs, rule, plugin, stanza, server).is_empty()
                        || !plugin.releases.contains(repairs.to)
                    {
                        continue;
                    }
                    let proposal = Proposal { wanted: wanted(rule), ..rules::proposal(repairs, rule, plugin, stanza) };
                    match rule.add_plugin.and_then(catalog::plugin) {
                        Some(new) if (added | server.plugins) & new.bit == 0 => {
                            added |= new.bit;
                            add_plugin(repairs, new.name, rule.after, stanza, server, proposal);
                        }
                        Some(_) => {}
                        None => add_option(repairs, rule, stanza, proposal),
                    }
                }
            }
        }
        offered |= added;
    }
    let ready =
        catalog::plugin("ready").filter(|ready| ready.releases.contains(repairs.to) && offered & ready.bit == 0);
    if migration.probes_ready && ready.is_some() && !program.servers.iter().any(|server| server.has("ready")) {
        let server = program.servers.iter().find(|server| server.has("kubernetes")).or(program.servers.first());
        if let Some((server, stanza)) = server.and_then(|server| Some((server, server.stanzas.first()?))) {
            let wanted = migration.defaults == Some(true);
            let proposal =
                Proposal { code: "add-ready", wanted, ..Proposal::of_span(&spans::PROBE_NEEDS_READY, Grade::Optional) };
            add_plugin(repairs, "ready", Some("health"), stanza, server, proposal);
        }
    }
}

fn add_option(repairs: &mut Repairs, rule: &Rule, stanza: &Stanza, proposal: Proposal) {
    let Some(line) = rule.add else { return };
    if let Some(edits) = repairs.layout(stanza.name()).add_options(stanza, &[line]) {
        repairs.offer(stanza.name(), Proposal { option: line.split(' ').next(), ..proposal }, edits);
    }
}

/// The line goes into the server block itself, never into a snippet that other blocks share.
fn add_plugin<'a>(
    repairs: &mut Repairs,
    name: &'static str,
    after: Option<&str>,
    cause: &Stanza<'a>,
    server: &Server<'a>,
    proposal: Proposal,
) {
    if matches!(repairs.job.build, Build::Subset(built_in) if !built_in.contains(&name)) {
        return;
    }
    let in_block = |stanza: &Stanza<'a>| -> Line<'a> { stanza.import.unwrap_or(stanza.words) };
    let (at, before) =
        (&in_block(cause)[0], in_block(after.and_then(|name| server.named(name).next()).unwrap_or(cause)));
    let layout = repairs.layout(at);
    let edit = layout.insert_after(&before[before.len() - 1], layout.indent(&before[0]).unwrap_or("    "), &[name]);
    let proposal = match server.incomplete {
        true => Proposal {
            wanted: false,
            ..proposal.adding("Make sure first that no imported or templated line has it already.")
        },
        false => proposal,
    };
    repairs.offer(at, proposal.about(name, None), vec![edit]);
}
