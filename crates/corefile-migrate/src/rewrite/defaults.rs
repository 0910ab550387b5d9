//! Adds or offers what kubeadm's Corefile gained between the source and the target.

use corefile_syntax::Order;

use super::context::Context;
use super::repair::{Reason, Repair};
use super::rules;
use crate::catalog::{self, Grade, Plugin, Purpose, facts};
use crate::model::{Directive, Line, ServerBlock};

pub fn new_defaults<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    let (mut repairs, mut plugins) = (Vec::new(), Vec::new());
    let mut present = server.plugins;
    for (directive, plugin) in server.stock().filter(|(_, plugin)| cx.target_has(plugin)) {
        for rule in plugin.rules.iter().filter(|rule| rule.purpose == Purpose::Default) {
            if rules::matching(cx, rule, plugin, directive, server).is_empty() {
                continue;
            }
            let is_wanted = cx.goal.defaults.unwrap_or(cx.in_cluster && !rule.risky && cx.runs_coredns(server));
            let default =
                NewDefault { cause: directive, reason: rules::reason(cx, rule, plugin, directive), is_wanted };
            match (rule.add_plugin.and_then(catalog::plugin), rule.add) {
                (Some(new), _) if present & new.bit == 0 => {
                    present |= new.bit;
                    plugins.push((new, default));
                }
                (None, Some(line)) => repairs.extend(default.add_option(cx, line)),
                _ => {}
            }
        }
    }
    // They go last in the block and oldest first, as kubeadm adds them.
    plugins.order_by_key(|(plugin, _)| plugin.releases.first());
    repairs.extend(plugins.into_iter().filter_map(|(plugin, default)| default.add_plugin(cx, plugin, server)));
    repairs
}

/// Offers `ready` to a readiness probe, unless some block has it or is offered it as a default.
pub fn ready_for_probe<'a>(cx: &Context<'_, 'a>) -> Option<Repair<'a>> {
    let (ready, servers) = (catalog::plugin("ready")?, &cx.model.servers);
    let is_offered =
        |server| new_defaults(cx, server).iter().any(|repair| repair.reason.code == facts::PROBE_NEEDS_READY.code);
    if !cx.goal.probes_ready || !cx.target_has(ready) || cx.model.has("ready") || servers.iter().any(is_offered) {
        return None;
    }
    let server = servers.iter().find(|server| server.has("kubernetes")).or(servers.first())?;
    let (reason, is_wanted) = (Reason::of(&facts::PROBE_NEEDS_READY), cx.goal.defaults == Some(true));
    NewDefault { cause: server.directives.first()?, reason, is_wanted }.add_plugin(cx, ready, server)
}

struct NewDefault<'s, 'a> {
    /// The directive that calls for it.
    cause: &'s Directive<'a>,
    reason: Reason,
    is_wanted: bool,
}

impl<'a> NewDefault<'_, 'a> {
    fn add_option(self, cx: &Context<'_, 'a>, line: &'static str) -> Option<Repair<'a>> {
        let name = self.cause.name();
        let edits = cx.layout(name).add_options(self.cause, &[line])?;
        let reason = Reason { option: line.split(' ').next(), ..self.reason };
        Some(Repair { is_wanted: self.is_wanted, ..Repair::new(name, reason, Grade::Optional, edits) })
    }

    /// The line goes into the server block itself, never into a snippet that other blocks share.
    fn add_plugin(self, cx: &Context<'_, 'a>, plugin: &'static Plugin, server: &ServerBlock<'a>) -> Option<Repair<'a>> {
        let is_fragment = server.key_words.is_empty();
        if is_fragment || cx.build(server).lacks(plugin.name).contains(cx.goal.to) {
            return None;
        }
        let in_block = |directive: &Directive<'a>| -> Line<'a> { directive.import.unwrap_or(directive.words) };
        // Under template conditions the last line may be rendered without its cause, or not at all.
        let before = in_block(if server.conditional { self.cause } else { server.directives.last()? });
        let layout = cx.layout(&before[0]);
        let edit =
            layout.insert_after(&before[before.len() - 1], layout.indent(&before[0]).unwrap_or("    "), &[plugin.name]);
        let mut reason = self.reason.about(plugin.name, None);
        if server.incomplete {
            reason = reason.adding("Make sure first that no imported or templated line has it already.");
        }
        let repair = Repair::new(&in_block(self.cause)[0], reason, Grade::Optional, vec![edit]);
        Some(Repair { is_wanted: self.is_wanted && !server.incomplete, ..repair })
    }
}
