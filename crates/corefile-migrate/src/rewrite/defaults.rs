//! Adds or offers what kubeadm's Corefile gained between the source and the target.

use super::{Proposal, Repairs, rules};
use crate::catalog::{self, Plugin, Purpose, Rule, spans};
use crate::engine::{Line, Program, Server, Stanza};
use crate::report::Grade;

pub fn add<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let Some(migration) = &repairs.job.migration else { return };
    let in_cluster = program.servers.iter().any(|server| server.has("kubernetes"));
    let (mut plugins, mut present) = (Vec::<(&Plugin, &Stanza, Proposal)>::new(), 0);
    for server in &program.servers {
        let mut has = server.plugins;
        for (stanza, plugin) in server.stock() {
            for rule in plugin.rules.iter().filter(|rule| rule.purpose == Purpose::Default) {
                if !plugin.releases.contains(repairs.to)
                    || rules::matching(repairs, rule, plugin, stanza, server).is_empty()
                {
                    continue;
                }
                let wanted = migration.defaults.unwrap_or(in_cluster && !rule.risky && repairs.runs_coredns(server));
                let proposal = Proposal { wanted, ..rules::proposal(repairs, rule, plugin, stanza) };
                match rule.add_plugin.and_then(catalog::plugin) {
                    Some(new) if has & new.bit == 0 => {
                        has |= new.bit;
                        plugins.push((new, stanza, proposal));
                    }
                    Some(_) => {}
                    None => add_option(repairs, rule, stanza, proposal),
                }
            }
        }
        // They go last in the block and oldest first, as kubeadm adds them.
        plugins.sort_by_key(|(plugin, ..)| plugin.releases.first());
        plugins.drain(..).for_each(|(new, cause, proposal)| add_plugin(repairs, new.name, cause, server, proposal));
        present |= has;
    }
    let lacks_ready =
        catalog::plugin("ready").is_some_and(|ready| ready.releases.contains(repairs.to) && present & ready.bit == 0);
    let server = program.servers.iter().find(|server| server.has("kubernetes")).or(program.servers.first());
    if let Some((server, stanza)) = server
        .and_then(|server| Some((server, server.stanzas.first()?)))
        .filter(|_| migration.probes_ready && lacks_ready)
    {
        let proposal = Proposal::of_span(&spans::PROBE_NEEDS_READY, Grade::Optional);
        add_plugin(
            repairs,
            "ready",
            stanza,
            server,
            Proposal { code: "add-ready", wanted: migration.defaults == Some(true), ..proposal },
        );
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
    cause: &Stanza<'a>,
    server: &Server<'a>,
    proposal: Proposal,
) {
    let fragment = server.keys.is_empty();
    if fragment || repairs.job.sources[server.root].build.lacks(name).contains(repairs.to) {
        return;
    }
    let in_block = |stanza: &Stanza<'a>| -> Line<'a> { stanza.import.unwrap_or(stanza.words) };
    // Under template conditions the last line may be rendered without its cause, or not at all.
    let before = in_block(server.stanzas.last().filter(|_| !server.conditional).unwrap_or(cause));
    let (at, layout) = (&in_block(cause)[0], repairs.layout(&before[0]));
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
