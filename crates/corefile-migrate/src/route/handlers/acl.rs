//! `acl`: the first policy that fits the query's type and client decides.

use std::net::{IpAddr, Ipv6Addr};

use corefile_syntax::Word;

use crate::catalog::record_type;
use crate::model::{Directive, Line};
use crate::route::path::{Effect, Mark, REFUSED, Reply};
use crate::route::stage::{Stage, values};
use crate::route::subnet::Subnet;
use crate::route::walk::{Flow, Walk};

/// A condition names no more networks than this.
const MAX_NAMED: usize = 8;
const SOME_IPV6_CLIENT: Ipv6Addr = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1);

pub struct Acl<'m> {
    pub policies: Vec<Policy<'m>>,
}

pub struct Policy<'m> {
    pub word: &'m Word<'m>,
    /// None for `allow`.
    pub denial: Option<Reply<'m>>,
    /// Empty for all types.
    pub types: Vec<&'static str>,
    /// Empty for all clients. Each as written, and as read unless it is a variable.
    pub networks: Vec<(&'m str, Option<Subnet>)>,
}

impl<'m> Acl<'m> {
    pub fn read(directive: &'m Directive<'m>) -> Option<Self> {
        if directive.incomplete {
            return None;
        }
        Some(Self { policies: directive.options.iter().map(|line| Policy::read(line)).collect::<Option<_>>()? })
    }

    pub fn serve(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        for policy in &self.policies {
            if !walk.budget.spend(1 + policy.networks.len() / 8) {
                break;
            }
            if !policy.types.is_empty() && !policy.types.contains(&walk.question.record_type) {
                continue;
            }
            let at = stage.mark_at(policy.word);
            match policy.covers(walk.question.client) {
                Some(false) => {}
                Some(true) if walk.question.client.is_none() && policy.spares_ipv6() => {
                    return self.by_family(policy, stage, walk);
                }
                Some(true) => return policy.decide(at, walk),
                None => policy.may_decide(at, walk),
            }
        }
        walk.pass(stage.mark(), "No policy decides, so the query goes on.")
    }

    /// `policy` covers all of IPv4, which a client that was not named is taken to use.
    fn by_family(&self, policy: &Policy<'m>, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let (at, when) = (stage.mark_at(policy.word), || "the client uses IPv6".to_owned());
        let mut as_ipv6 = |walk: &mut Walk<'_, 'm>| {
            walk.question.client = Some(SOME_IPV6_CLIENT.into());
            self.serve(stage, walk)
        };
        if policy.denial.is_none() {
            walk.supposing(&when, &mut as_ipv6);
        }
        match policy.decide(at, walk) {
            Flow::Ended => {
                walk.go_on_if(&when);
                as_ipv6(walk)
            }
            flow => flow,
        }
    }
}

impl<'m> Policy<'m> {
    fn read(line: Line<'m>) -> Option<Self> {
        let denial = match &*line[0].value.to_ascii_lowercase() {
            "allow" => None,
            "block" => Some(REFUSED),
            "filter" => Some(Reply::Empty),
            "drop" => Some(Reply::Silence),
            _ => return None,
        };
        let (mut types, mut networks, mut in_types) = (Vec::new(), Vec::new(), false);
        for text in values(&line[1..]) {
            if text.eq_ignore_ascii_case("type") || text.eq_ignore_ascii_case("net") {
                in_types = text.eq_ignore_ascii_case("type");
            } else {
                if in_types { &mut types } else { &mut networks }.push(text);
            }
        }
        for list in [&mut types, &mut networks].into_iter().filter(|list| list.contains(&"*")) {
            list.clear();
        }
        let mut distinct = Vec::new();
        for record_type in types.into_iter().map(record_type) {
            if !distinct.contains(&record_type?) {
                distinct.extend(record_type);
            }
        }
        let networks = networks.into_iter().map(|text| (text, Subnet::parse(text))).collect();
        Some(Self { word: &line[0], denial, types: distinct, networks })
    }

    /// None if that depends on a client who was not named, or on a variable.
    fn covers(&self, client: Option<IpAddr>) -> Option<bool> {
        let holds = |subnet: Subnet| client.map_or(subnet.is_all_ipv4(), |client| subnet.holds(client));
        if self.networks.is_empty() || self.networks.iter().any(|(_, subnet)| subnet.is_some_and(holds)) {
            return Some(true);
        }
        let is_certain = client.is_some() && self.networks.iter().all(|(_, subnet)| subnet.is_some());
        is_certain.then_some(false)
    }

    fn spares_ipv6(&self) -> bool {
        let holds_ipv6 =
            |(_, subnet): &(&str, Option<Subnet>)| subnet.is_some_and(|it| it.holds(SOME_IPV6_CLIENT.into()));
        !self.networks.is_empty() && !self.networks.iter().any(holds_ipv6)
    }

    fn decide(&self, at: Mark<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        walk.say(at, &|| format!("This `{}` covers the query.", self.word.value));
        let Some(denial) = self.denial else {
            walk.mark(Mark { effect: Effect::EndsPlugin, ..at });
            return Flow::NextPlugin;
        };
        walk.reply(at, denial);
        let Some(exemption) = walk.exemption.take() else { return Flow::Ended };
        walk.go_on_if(&|| format!("the client is in {exemption}"));
        Flow::NextPlugin
    }

    fn may_decide(&self, at: Mark<'m>, walk: &mut Walk<'_, 'm>) {
        let networks = walk.words(&|| {
            let named: Vec<&str> = self.networks.iter().take(MAX_NAMED).map(|(text, _)| *text).collect();
            named.join(" or ") + if self.networks.len() > MAX_NAMED { " or another of that list" } else { "" }
        });
        walk.say(at, &|| format!("This `{}` covers the query if the client is in {networks}.", self.word.value));
        let Some(denial) = self.denial else {
            walk.mark(at);
            return walk.exempt(networks);
        };
        let unless = if walk.exemption.is_some() { ", and no earlier `allow` covers it" } else { "" };
        walk.may_reply(at, denial, &|| format!("the client is in {networks}{unless}"));
    }
}
