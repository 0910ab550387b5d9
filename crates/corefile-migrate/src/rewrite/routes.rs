//! Works out which upstream line answers which names, for the rewrites that must keep that the same.

use rustc_hash::FxHashMap;

use super::served::Served;
use super::{Proposal, Repairs, keys, reorder, split};
use crate::catalog::{Split, is_domain_name, parse_cidr, spans};
use crate::check::{Key, reverse_zones};
use crate::engine::{Program, Server, Stanza, is_variable};
use crate::report::{Grade, Severity};

pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    let mut served = None;
    for server in &program.servers {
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
        if let Some((ip, bits)) = parse_cidr(text) {
            return <[String; 1]>::try_from(reverse_zones(ip, bits)).ok().map(|[zone]| Self(zone));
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

/// The zones that a stanza names, or else those of its server block. None if one can't be told.
pub fn zones_of(stanza: &Stanza, server: &Server) -> Option<Vec<Zone>> {
    match stanza.args().get(usize::from(stanza.plugin?.split == Split::ZonesAfterFile)..)? {
        [] => Key::all(server).map(|key| Zone::new(key.zone)).collect(),
        words => words.iter().map(|word| Zone::new(&word.value)).collect(),
    }
}

/// One `forward` or `grpc` line.
pub struct Route<'s, 'a> {
    pub stanza: &'s Stanza<'a>,
    pub zone: Zone,
    pub except: Vec<Zone>,
}

impl<'s, 'a> Route<'s, 'a> {
    pub fn new(stanza: &'s Stanza<'a>) -> Option<Self> {
        let except = stanza.lines("except").flat_map(|line| &line[1..]).map(|word| Zone::new(&word.value));
        let (zone, except) = (Zone::new(&stanza.args().first()?.value)?, except.collect::<Option<_>>()?);
        (!stanza.incomplete).then_some(Self { stanza, zone, except })
    }

    pub fn takes(&self, name: &Zone) -> bool {
        self.zone.holds(name) && !self.except.iter().any(|except| except.holds(name))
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
    crate::sort::by_key(&mut routes, |route| {
        repairs.replaced(route.stanza).map(|_| std::cmp::Reverse(route.zone.depth()))
    });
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
        let hides = |earlier: &&Route| {
            earlier.except.len() < 100
                && !earlier.except.iter().any(|except| except.holds(&route.zone) || route.zone.holds(except))
        };
        let shadowed = route.zone.ancestors().filter_map(|zone| first.get(zone)).any(|earlier| hides(&earlier));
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
