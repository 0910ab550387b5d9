//! Works out which upstream line answers which names, for the rewrites that must keep that the same.

use std::cmp::Reverse;

use corefile_syntax::Order;

use super::context::Context;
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
    routes.order_by_cached_key(|route| cx.replaced(route.directive).map(|_| Reverse(route.zone.depth())));
    Some(routes)
}
