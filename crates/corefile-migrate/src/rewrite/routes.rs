//! Works out which upstream line answers which names, for the rewrites that must keep that the same.

use std::cmp::Reverse;

use corefile_syntax::Word;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::repair::Reason;
use crate::catalog::facts;
use crate::model::{Directive, ServerBlock, Zone, ZoneSet};

/// One `forward` or `grpc` line.
pub struct Route<'s, 'a> {
    pub directive: &'s Directive<'a>,
    pub zone: Zone,
    pub except: Vec<Zone>,
    excepted: ZoneSet,
}

impl<'s, 'a> Route<'s, 'a> {
    pub fn new(directive: &'s Directive<'a>) -> Option<Self> {
        let except = directive.lines("except").flat_map(|line| &line[1..]).map(|word| Zone::new(&word.value));
        let (zone, except) = (Zone::new(&directive.args().first()?.value)?, except.collect::<Option<Vec<_>>>()?);
        (!directive.incomplete).then(|| Self { directive, zone, excepted: ZoneSet::new(&except), except })
    }

    pub fn takes(&self, name: &Zone) -> bool {
        self.zone.holds(name) && !self.excepted.holds(name)
    }

    /// Whether some replies are passed on to the next line.
    pub fn passes_on(&self) -> bool {
        self.directive.options.iter().any(|line| line[0].is("next") || line[0].is("next_on_nodata"))
    }
}

/// A plugin's lines in the order in which the source tried them. None if a zone can't be told.
///
/// forward goes by written order and ran before proxy, which took the longest zone first.
pub fn in_source_order<'s, 'a>(cx: &Context, name: &'s str, server: &'s ServerBlock<'a>) -> Option<Vec<Route<'s, 'a>>> {
    let mut routes: Vec<Route> = server.named(name).map(Route::new).collect::<Option<_>>()?;
    routes.sort_by_cached_key(|route| cx.replaced(route.directive).map(|_| Reverse(route.zone.depth())));
    Some(routes)
}

/// Each line whose queries all go to an earlier one.
pub fn shadowed<'a>(cx: &Context, server: &ServerBlock<'a>) -> Vec<(&'a Word<'a>, Reason)> {
    let in_order =
        || ["forward", "proxy", "grpc"].into_iter().flat_map(|name| server.named(name).map(move |it| (name, it)));
    if server.conditional || !server.has("forward") || in_order().nth(1).is_none() {
        return Vec::new();
    }
    let (mut found, mut first_for_zone) = (Vec::new(), FxHashMap::<String, Route>::default());
    for (plugin, directive) in in_order() {
        let Some(route) = Route::new(directive) else { continue };
        let hides = |earlier: &Route| !earlier.excepted.overlaps(&route.zone);
        let is_shadowed = route.zone.ancestors().filter_map(|zone| first_for_zone.get(zone)).any(hides);
        if is_shadowed && cx.checked.on_line(directive.name(), cx.goal.to).next().is_none() {
            found.push((directive.name(), Reason::of(&facts::UPSTREAM_SHADOWED).about(plugin, None)));
        } else if plugin == "forward" && !route.passes_on() {
            first_for_zone.entry(route.zone.0.clone()).or_insert(route);
        }
    }
    found
}
