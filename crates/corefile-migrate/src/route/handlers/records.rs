//! Plugins that answer from data which the Corefile does not show, such as a zone file or the cluster.

use crate::catalog::{Acts, Choice};
use crate::route::name::shown;
use crate::route::path::{REFUSED, Reply, SERVFAIL};
use crate::route::stage::Stage;
use crate::route::walk::{Flow, Walk};

pub fn serve<'m>(stage: &Stage<'m>, zone: &str, walk: &mut Walk<'_, 'm>) -> Flow {
    let (role, at) = (stage.role, stage.mark());
    if !role.types.is_empty() && !role.types.contains(&walk.question.record_type) {
        walk.say(at, &|| format!("It takes only queries of type {}.", role.types.join(" or ")));
        return Flow::NextLine;
    }
    if role.only_apex && walk.question.name != zone {
        return walk.pass(at, "It takes only the name of one of its zones.");
    }
    match role.acts {
        Acts::MayAnswer | Acts::MayRefuse => {
            let (reply, verb) =
                if role.acts == Acts::MayRefuse { (REFUSED, "refuses") } else { (stage.records(), "answers") };
            walk.say(at, &|| format!("It {verb} if {}.", role.when));
            walk.may_reply(at, reply, &|| role.when.into());
            Flow::NextPlugin
        }
        Acts::GeneratesUnseen => generate(stage, walk),
        _ => answer(stage, zone, walk),
    }
}

pub fn takes_by_prefix(stage: &Stage, walk: &Walk) -> bool {
    let Some(prefix) = &stage.role.prefix else { return false };
    let is_off = stage.directive.lines(prefix.option).any(|line| line.get(1).is_some_and(|value| value.is("off")));
    !is_off && walk.question.name.starts_with(prefix.text)
}

fn answer<'m>(stage: &Stage<'m>, zone: &str, walk: &mut Walk<'_, 'm>) -> Flow {
    let (role, at) = (stage.role, stage.mark());
    if let Some(needed) = role.uses.filter(|needed| !stage.server.has(needed) && !stage.server.incomplete) {
        walk.say(at, &|| format!("The name is in its zones, but it has no data without `{needed}` in its block."));
        return walk.reply(at, SERVFAIL);
    }
    if walk.question.is_transfer() && (!role.refuses_transfers.is_empty() || !role.types.is_empty()) {
        return transfer(stage, walk);
    }
    let may_pass = role.passes_on.contains(walk.release);
    // Data for single zones is rarely data for the root.
    let is_unlikely = may_pass && zone.is_empty() && stage.next.is_some_and(|next| next.role().acts != Acts::Passes);
    let falls_through = stage.falls_through(&walk.question.name);
    // A zone nearly always has its own name.
    if is_unlikely || falls_through && walk.question.name != zone {
        walk.say(at, &|| format!("It answers if {} has the name, and otherwise falls through.", role.source));
        walk.may_reply(at, stage.records(), &|| format!("{} has the name", role.source));
        return past_merged_lines(stage);
    }
    walk.say(at, &|| match zone {
        "" => format!("It takes the query, and answers from {}.", role.source),
        _ => format!("The name is in its zone `{}`, so it answers from {}.", shown(zone), role.source),
    });
    if !may_pass && !role.when.is_empty() {
        walk.may_reply(at, SERVFAIL, &|| role.when.into());
    }
    walk.reply(at, stage.records());
    if may_pass {
        walk.go_on_if(&|| role.when.into());
    } else if falls_through {
        walk.go_on_if(&|| format!("{} has nothing for the zone's own name", role.source));
    } else if stage.unless_unseen_fallthrough(walk) == Flow::Ended {
        return Flow::Ended;
    }
    past_merged_lines(stage)
}

/// A zone is handed out by `transfer`, or on older releases by its own plugin under `transfer to`.
fn transfer<'m>(stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
    let (at, is_own_job) = (stage.mark(), !stage.role.types.is_empty());
    if stage.role.refuses_transfers.contains(walk.release) {
        walk.tell(at, "It refuses zone transfers: only `transfer` serves those.");
        return walk.reply(at, REFUSED);
    }
    let lists = stage
        .directive
        .options
        .iter()
        .filter_map(|line| line.iter().position(|word| word.is("to")).map(|to| &line[to..]));
    if lists.clone().next().is_none() {
        walk.tell(at, "It has no `transfer to`, so it hands out no zone.");
        return walk.reply(at, Reply::Unknown);
    }
    walk.tell(at, "It hands the zone out over TCP, to the addresses after `to`.");
    if !lists.flatten().any(|word| word.is("*")) {
        walk.may_reply(at, if is_own_job { REFUSED } else { SERVFAIL }, &|| {
            "the client is not among those after `to`".into()
        });
    }
    walk.reply(at, Reply::Records("the whole zone"))
}

fn past_merged_lines(stage: &Stage) -> Flow {
    if stage.role.repeats == Choice::InOrder { Flow::NextLine } else { Flow::NextPlugin }
}

fn generate<'m>(stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
    let at = stage.mark();
    walk.path.is_approximate = true;
    walk.tell(at, "It answers for the addresses in its networks and for the names that it makes of them.");
    walk.may_reply(at, stage.records(), &|| format!("`{}` makes the name", stage.plugin.name));
    if stage.falls_through(&walk.question.name) { Flow::NextPlugin } else { walk.reply(at, SERVFAIL) }
}
