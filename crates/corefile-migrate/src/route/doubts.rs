//! When a line that its queries miss is no fault: others might still reach it, or the file works as meant without it.

use corefile_syntax::Word;

use super::aims::{Aim, Worth};
use super::chain::Chain;
use super::handlers::{Handler, Renaming};
use super::name::normal;
use super::obstacle::Obstacle;
use super::path::Mark;
use crate::catalog::{Acts, plugin};
use crate::model::Key;

/// The bits of the plugins whose data another plugin of the block reads.
pub fn plugins_needed(chain: &Chain) -> u128 {
    let used = chain.links.iter().filter_map(|link| plugin(link.stage.role.uses?));
    used.fold(0, |bits, plugin| bits | plugin.bit)
}

/// Whether a query for some other name might be turned into one for the line. Exact rules are followed, and so are
/// not in doubt.
pub fn may_be_renamed_for(aim: &Aim, chain: &Chain) -> bool {
    let least = if aim.link.stage.role.acts == Acts::Rewrites { Renaming::BeforeRules } else { Renaming::AfterRules };
    !chain.is_whole() || chain.renaming >= least
}

/// A sample may lie in a block's zone by chance, unless its expression spells that zone out.
pub fn is_named_by(aim: &Aim, key: &Word) -> bool {
    let spells_zone = |word: &Word| word.value.replace('\\', "").contains(&*normal(Key::new(key).zone));
    aim.worth != Worth::Sample || aim.link.stage.directive.words.iter().any(spells_zone)
}

/// Whether the file does what it means to, although the line gets nothing.
pub fn is_harmless(obstacle: Obstacle, aim: &Aim, chain: &Chain) -> bool {
    let allows = |word: &Word| word.value.eq_ignore_ascii_case("allow");
    match obstacle {
        // A policy is only missed if another answer takes the place of its own.
        Obstacle::Line(taker) if aim.at().is_policy() && taker.is_policy() => allows(taker.word) == allows(aim.word),
        Obstacle::Line(taker) if aim.at().is_policy() && taker.acts() == Some(Acts::Answers) => true,
        Obstacle::NoBlock if aim.at().is_policy() => true,
        _ if aim.at().is_policy() => allows(aim.word),
        // A line that would turn the query away as well is a second lock.
        Obstacle::Line(taker) if turns_away(taker, chain) && turns_away(aim.at(), chain) => true,
        // A block that turns a whole zone away is a sinkhole. A template for all names has more likely lost its zone.
        Obstacle::Line(taker) if turns_away(taker, chain) => {
            let is_whole_plugin = std::ptr::eq(aim.word, aim.link.stage.directive.name());
            is_whole_plugin && aim.at().acts() != Some(Acts::Rewrites) && (taker.is_policy() || !chain.zones.holds(""))
        }
        _ => false,
    }
}

/// Whether the line denies a query or gives it no usable record.
fn turns_away(at: Mark, chain: &Chain) -> bool {
    match chain.link_of(at.directive).map(|link| &link.handler) {
        Some(Handler::Acl(_)) => true,
        Some(Handler::Template(template)) => !template.gives_records(),
        Some(Handler::Hosts(hosts)) => hosts.address_for(at.word).is_some_and(|address| address.is_unspecified()),
        _ => false,
    }
}
