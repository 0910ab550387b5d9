//! Keeps the meaning of a network such as `172.16.0.0/12` that stands for reverse zones, where its
//! mask is off a label: older releases cut it to one zone, and newer ones expand it.

use corefile_syntax::{Edit, Word};

use super::context::{Context, Site};
use super::repair::{Reason, Repair, within_limit};
use crate::catalog::{Grade, Networks, Plugin, facts};
use crate::model::{Directive, Network, ServerBlock};

pub fn keep_zones<'a>(cx: &Context<'_, 'a>, site: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    if !is_read_differently(cx) {
        return Vec::new();
    }
    within_limit(uneven(site.plugin, site.directive).map(|found| repair(cx, site.plugin, &found)))
}

/// The zones of `transfer` are compared with the others only once the networks among them are written out.
pub fn before_transfer<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    if !is_read_differently(cx) || !server.has("transfer") {
        return Vec::new();
    }
    let of_directive = |(directive, plugin)| uneven(plugin, directive).map(move |found| repair(cx, plugin, &found));
    within_limit(server.stock().flat_map(of_directive))
}

/// Warns where the target uses only the first zone of a network, and the source did so too.
pub fn cut_short<'a>(
    cx: &Context,
    plugin: &'static Plugin,
    directive: &Directive<'a>,
) -> Option<(&'a Word<'a>, Reason)> {
    if plugin.networks != Networks::FirstZone
        || is_read_differently(cx)
        || !cx.holds_on_target(&facts::NETWORK_CUT_SHORT)
    {
        return None;
    }
    let found = uneven(plugin, directive).next().filter(|found| found.is_alone)?;
    let reason = Reason::of(&facts::NETWORK_CUT_SHORT).about(plugin.name, None);
    Some((found.word, reason.adding(&format!("That is `{}`.", found.network.first_zone()))))
}

fn is_read_differently(cx: &Context) -> bool {
    cx.enters(&facts::NETWORK_READ_DIFFERENTLY) || cx.leaves(&facts::NETWORK_READ_DIFFERENTLY)
}

/// A network that is several zones.
struct Uneven<'a> {
    word: &'a Word<'a>,
    network: Network,
    /// The plugin takes one zone there, and of several uses the first.
    is_alone: bool,
}

fn uneven<'s, 'a>(plugin: &Plugin, directive: &'s Directive<'a>) -> impl Iterator<Item = Uneven<'a>> + use<'s, 'a> {
    let (args, options) = match plugin.networks {
        Networks::Zones => (directive.args(), &directive.options[..]),
        Networks::FirstZone => (directive.args().get(..1).unwrap_or_default(), &directive.options[..]),
        Networks::Addresses => Default::default(),
    };
    let is_alone = plugin.networks == Networks::FirstZone;
    let lists = options.iter().filter(|line| line[0].is("except") || line[0].is("fallthrough"));
    let words = args
        .iter()
        .map(move |word| (word, is_alone))
        .chain(lists.flat_map(|line| &line[1..]).map(|word| (word, false)));
    let with_mask = words.filter(|(word, _)| word.value.as_bytes().contains(&b'/'));
    let networks =
        with_mask.filter_map(|(word, is_alone)| Some(Uneven { word, network: Network::parse(&word.value)?, is_alone }));
    networks.filter(|found| found.network.zones().len() > 1)
}

fn repair<'a>(cx: &Context, plugin: &'static Plugin, &Uneven { word, network, is_alone }: &Uneven<'a>) -> Repair<'a> {
    let expands = cx.holds_on_target(&facts::NETWORK_READ_DIFFERENTLY);
    // In a list, the newer reading is the network as written, which is most likely what was meant.
    let grade = if expands && !is_alone { Grade::Optional } else { Grade::Safe };
    let zones: Vec<String> = match (expands, is_alone) {
        (true, _) => vec![network.older_zone().to_string()],
        (false, true) => vec![network.first_zone().to_string()],
        (false, false) => network.zones().map(|zone| zone.to_string()).collect(),
    };
    let remedy = format!(
        "The fix writes out the zones that the source reads, starting with `{}`, which mean the same in every release.",
        zones[0]
    );
    let reason = Reason::of(&facts::NETWORK_READ_DIFFERENTLY).about(plugin.name, None).adding(&remedy);
    Repair::new(word, reason, grade, vec![Edit::new(word.span(), zones.join(" "))])
}
