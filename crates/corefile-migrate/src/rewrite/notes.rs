//! Says what the target does differently with the finished file, and what changes outside it.

use rustc_hash::FxHashSet;

use super::{Proposal, Repairs, routes, rules};
use crate::catalog::{Purpose, Rule, Span, spans};
use crate::check::Key;
use crate::engine::Program;
use crate::report::{Grade, Severity};

pub fn add<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    // What holds for a plugin wherever it stands is said once, at its first use.
    let mut said = FxHashSet::default();
    for server in &program.servers {
        for (stanza, plugin) in server.stock().filter(|(stanza, _)| !stanza.is_copy) {
            let notes = plugin.rules.iter().filter(|rule| matches!(rule.purpose, Purpose::Note | Purpose::Warning));
            // A stanza that this migration wrote has no past on the source to compare with.
            let new = repairs.wrote(stanza);
            let applies = |rule: &&Rule| !new || rule.from.is_none() || rule.renamed;
            for rule in notes.filter(applies).filter(|_| plugin.releases.contains(repairs.job.to)) {
                let general = rule.from.is_some() && rule.condition.line.option.is_none();
                for line in rules::matching(repairs, rule, plugin, stanza, server) {
                    if !general || said.insert((plugin.bit, rule.code)) {
                        let severity = if rule.purpose == Purpose::Note { Severity::Info } else { Severity::Warning };
                        repairs.tell(&line[0], rules::proposal(repairs, rule, plugin, stanza), severity);
                    }
                }
            }
        }
        routes::warn_of_shadows(repairs, server);
    }
    readiness(repairs, program);
    image(repairs, program);
}

fn readiness<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let span = &spans::READY_CHECKS_LAST_BLOCK;
    let mut with_ready =
        program.servers.iter().filter(|server| span.releases.contains(repairs.job.to) && server.has("ready"));
    let Some(last) = with_ready.next_back().filter(|last| !last.has("kubernetes")) else { return };
    let hidden = with_ready.any(|server| server.root == last.root && server.has("kubernetes"));
    if let Some(ready) = last.named("ready").next().filter(|_| hidden) {
        repairs.tell(ready.name(), Proposal::of_span(span, Grade::Optional).about("ready", None), Severity::Warning);
    }
}

fn image<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let (Some(from), to) = (repairs.from, repairs.to) else { return };
    let stock = program.servers.iter().filter(|server| repairs.runs_coredns(server));
    let Some(key) = stock.flat_map(Key::all).next() else { return };
    let mut entering = |span: &'static Span, severity, also: bool| {
        if also && span.releases.contains(to) && !span.releases.contains(from) {
            repairs.tell(key.word, Proposal::of_span(span, Grade::Optional), severity);
        }
    };
    // A cluster passes an absolute `-conf`, so the working directory matters less there.
    let in_cluster = program.servers.iter().any(|server| server.has("kubernetes"));
    let moved = if in_cluster { Severity::Info } else { Severity::Warning };
    entering(&spans::IMAGE_NON_ROOT, Severity::Warning, true);
    entering(&spans::IMAGE_WORKDIR_MOVED, moved, true);
    entering(&spans::IMAGE_WORKDIR_RESTORED, moved, spans::IMAGE_WORKDIR_MOVED.releases.contains(from));
    entering(&spans::IMAGE_FLAG_LOG, Severity::Info, !in_cluster);
    entering(&spans::IMAGE_FLAG_CPU, Severity::Info, !in_cluster);
    let limited = |scheme| program.servers.iter().flat_map(Key::all).any(|key| key.scheme.name == scheme);
    entering(&spans::CONNECTION_LIMITS, Severity::Info, limited("https") || limited("grpc"));
    entering(&spans::QUIC_CONNECTION_LIMIT, Severity::Info, limited("quic") || limited("https3"));
}
