//! Works out which upstream line answers which names, for the rewrites that must keep that the same.

use rustc_hash::{FxHashMap, FxHashSet};

use super::served::Served;
use super::{Proposal, Repairs, keys, reorder, split};
use crate::catalog::{Split, is_domain_name, spans};
use crate::check::{Key, Network};
use crate::engine::{Program, Server, Stanza, is_variable};
use crate::report::{Grade, Severity};

pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let mut served = None;
    for server in &program.servers {
        if repairs.ledger.is_overgrown() {
            return;
        }
        if server.conditional {
            reorder::leave_templated(repairs, server);
            continue;
        }
        if server.has("grpc") && reorder::let_grpc_through(repairs, server) {
            continue;
        }
        for plugin in ["forward", "grpc"].into_iter().filter_map(crate::catalog::plugin) {
            if server.repeated & plugin.bit == 0 || !plugin.releases.contains(repairs.to) {
                continue;
            }
            if plugin.once.contains(repairs.to) && keys::close(repairs, server) {
                break;
            }
            let split = plugin.once.contains(repairs.to)
                && split::repair(repairs, plugin, server, served.get_or_insert_with(|| Served::new(program)));
            // Lines that stay together, even for want of a split, must at least stand in the right order.
            if split || plugin.name == "forward" && reorder::repair(repairs, server) {
                break;
            }
        }
    }
}

/// A domain name in lower case without its final dot. The root is empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Zone(pub String);

impl Zone {
    /// None for a variable, a malformed name, or a network that is more than one zone.
    pub fn new(text: &str) -> Option<Self> {
        if let Some(network) = Network::parse(text) {
            return (network.zones().len() == 1).then(|| Self(network.first_zone().to_string()));
        }
        let name = text.split(':').next().filter(|name| !is_variable(name) && is_domain_name(name))?;
        Some(Self(name.trim_end_matches('.').to_ascii_lowercase()))
    }

    /// Whether `other` is this zone or lies inside it.
    pub fn holds(&self, other: &Self) -> bool {
        other.ancestors().any(|ancestor| ancestor == self.0)
    }

    /// The zone itself, then each that holds it, up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.0.as_str()), |name| {
            (!name.is_empty()).then(|| name.split_once('.').map_or("", |rest| rest.1))
        })
    }

    pub fn depth(&self) -> usize {
        self.ancestors().count()
    }

    pub fn is_reverse(&self) -> bool {
        self.ancestors().any(|name| name == "in-addr.arpa" || name == "ip6.arpa")
    }
}

/// Tells how a zone lies to some others, however many they are.
#[derive(Default)]
pub struct ZoneSet {
    members: FxHashSet<String>,
    /// The members and every zone around them.
    ancestors: FxHashSet<String>,
}

impl ZoneSet {
    pub fn new<'z>(zones: impl IntoIterator<Item = &'z Zone>) -> Self {
        let mut set = Self::default();
        for zone in zones {
            set.members.insert(zone.0.clone());
            set.ancestors.extend(zone.ancestors().map(String::from));
        }
        set
    }

    /// Whether `zone` is a member or lies inside one.
    pub fn holds(&self, zone: &Zone) -> bool {
        zone.ancestors().any(|ancestor| self.members.contains(ancestor))
    }

    /// Whether `zone` has any name in common with a member.
    pub fn overlaps(&self, zone: &Zone) -> bool {
        self.holds(zone) || self.ancestors.contains(&zone.0)
    }
}

/// The zones that a stanza names, or else those of its server block. None if one can't be told.
pub fn zones_of(stanza: &Stanza, server: &Server) -> Option<Vec<Zone>> {
    match stanza.args().get(usize::from(stanza.plugin?.split == Split::ZonesAfterFile)..)? {
        [] => block_zones(server),
        words => words.iter().map(|word| Zone::new(&word.value)).collect(),
    }
}

pub fn block_zones(server: &Server) -> Option<Vec<Zone>> {
    Key::all(server).map(|key| Zone::new(key.zone)).collect()
}

/// One `forward` or `grpc` line.
pub struct Route<'s, 'a> {
    pub stanza: &'s Stanza<'a>,
    pub zone: Zone,
    pub except: Vec<Zone>,
    excepted: ZoneSet,
}

impl<'s, 'a> Route<'s, 'a> {
    pub fn new(stanza: &'s Stanza<'a>) -> Option<Self> {
        let except = stanza.lines("except").flat_map(|line| &line[1..]).map(|word| Zone::new(&word.value));
        let (zone, except) = (Zone::new(&stanza.args().first()?.value)?, except.collect::<Option<Vec<_>>>()?);
        (!stanza.incomplete).then(|| Self { stanza, zone, excepted: ZoneSet::new(&except), except })
    }

    pub fn takes(&self, name: &Zone) -> bool {
        self.zone.holds(name) && !self.excepted.holds(name)
    }

    /// Whether some replies are passed on to the next line.
    pub fn passes_on(&self) -> bool {
        self.stanza.options.iter().any(|line| line[0].is("next") || line[0].is("next_on_nodata"))
    }
}

/// A plugin's lines in the order in which the source tried them. None if a zone can't be told.
///
/// forward goes by written order and ran before proxy, which took the longest zone first.
pub fn in_source_order<'s, 'a>(repairs: &Repairs, name: &'s str, server: &'s Server<'a>) -> Option<Vec<Route<'s, 'a>>> {
    let mut routes: Vec<Route> = server.named(name).map(Route::new).collect::<Option<_>>()?;
    routes.sort_by_key(|route| repairs.replaced(route.stanza).map(|_| std::cmp::Reverse(route.zone.depth())));
    Some(routes)
}

/// Warns of each line whose queries all go to an earlier one.
pub fn warn_of_shadows<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) {
    let names = ["forward", "proxy", "grpc"];
    let several = |name: &&str| crate::catalog::plugin(name).is_some_and(|plugin| server.repeated & plugin.bit != 0);
    if server.conditional
        || !server.has("forward")
        || !(several(&"forward") || server.has("proxy") || server.has("grpc"))
    {
        return;
    }
    let mut first: FxHashMap<String, Route> = FxHashMap::default();
    for route in names.into_iter().flat_map(|name| server.named(name)).filter_map(Route::new) {
        let (name, plugin) = (route.stanza.name(), route.stanza.plugin.map_or("forward", |plugin| plugin.name));
        let hides = |earlier: &Route| !earlier.excepted.overlaps(&route.zone);
        let shadowed = route.zone.ancestors().filter_map(|zone| first.get(zone)).any(hides);
        if shadowed && repairs.checked.on_line(name, repairs.to).next().is_none() {
            repairs.tell(
                name,
                Proposal::of_span(&spans::UPSTREAM_SHADOWED, Grade::Optional).about(plugin, None),
                Severity::Warning,
            );
        } else if plugin == "forward" && !route.passes_on() {
            first.entry(route.zone.0.clone()).or_insert(route);
        }
    }
}
