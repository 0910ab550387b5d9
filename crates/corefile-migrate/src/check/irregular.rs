//! The few refusals that compare values with each other or span words, which no pattern can express.
//!
//! A plugin's file in the catalog names those that apply to it.

use corefile_syntax::Word;
use rustc_hash::FxHashSet;

use super::checked::Checked;
use super::problem::{Effect, Problem};
use super::{expression, keys, selector};
use crate::catalog::{
    self, Check, Code, Feature, Kind, Plugin, facts, is_variable, parse_cidr, parse_duration, template_uses,
};
use crate::model::{Directive, Line, ServerBlock, Zone};
use crate::release::Releases;

pub fn check<'a>(
    plugin: &'static Plugin,
    directive: &Directive<'a>,
    server: &ServerBlock<'a>,
    checked: &mut Checked<'a>,
) {
    let mut checker = Checker { plugin, directive, server, checked };
    for check in plugin.checks {
        match check {
            Check::ClusterZones => checker.cluster_zones(),
            Check::DistinctArguments => checker.distinct_arguments(),
            Check::DistinctSecrets => checker.distinct_secrets(),
            Check::Expressions => checker.expressions(),
            Check::ForwardZone => checker.forward_zone(),
            Check::MaxAge => checker.max_age(),
            Check::OneZoneForEachFile => checker.one_zone_for_each_file(),
            Check::OptionsFitArguments => checker.options_fit_arguments(),
            Check::PlainDnsOnly => checker.plain_dns_only(),
            Check::SearchPathSource => checker.search_path_source(),
            Check::Selectors => checker.selectors(),
            Check::TemplateExpressions => checker.template_expressions(),
            Check::TemplateSyntax => checker.template_syntax(),
            Check::UpdatedZone => checker.updated_zone(),
        }
    }
}

struct Checker<'c, 'a> {
    plugin: &'static Plugin,
    directive: &'c Directive<'a>,
    server: &'c ServerBlock<'a>,
    checked: &'c mut Checked<'a>,
}

impl<'a> Checker<'_, 'a> {
    fn forward_zone(&mut self) {
        let Some(zones) = self.own_zones().filter(|zones| !zones.is_empty()) else { return };
        // The releases that find a zone which is not a reverse zone, and those that keep it.
        let (mut found, mut kept) = (Releases::NONE, Releases::NONE);
        for zone in zones {
            let releases = match &*normal(Kind::bare_zone(zone)) {
                "in-addr.arpa" | "ip6.arpa" => facts::REVERSE_ROOTS_COUNT.releases,
                name if name.ends_with(".in-addr.arpa") || name.ends_with(".ip6.arpa") => Releases::NONE,
                _ if parse_cidr(zone).is_some() => Releases::NONE,
                _ => Releases::ALL,
            };
            found |= releases;
            kept |= releases - keys::dropping(zone);
        }
        if kept == Releases::ALL {
            return;
        }
        let message = "`kubernetes` needs a zone that is not a reverse zone, such as `cluster.local`.";
        let problem = Problem::new(self.directive.name(), Effect::Conflict, Code::OnlyReverseZones, message);
        self.report(Problem { releases: !found, ..problem });
        if let Some(zone) = self.directive.args().first() {
            let problem = Problem::stated(zone, Effect::Conflict, &facts::INVALID_ZONES_DROPPED);
            self.report_as_it_is(Problem { releases: found - kept, ..problem });
        }
    }

    fn cluster_zones(&mut self) {
        let Some(line) = self.directive.lines("multicluster").next_back() else { return };
        let Some(own) = self.own_zones() else { return };
        let own: FxHashSet<String> = own.into_iter().map(Kind::bare_zone).map(normal).collect();
        if own.is_empty() || own.iter().any(|zone| is_variable(zone)) {
            return;
        }
        // A network among the plugin's zones stands for reverse zones.
        let has_network = own.iter().any(|zone| zone.contains('/'));
        let is_foreign = |word: &&Word| {
            let zone = Kind::bare_zone(&word.value);
            let may_be_own = is_variable(zone) || has_network && normal(&word.value).ends_with(".arpa");
            !may_be_own && keys::dropping(zone).is_empty() && !own.contains(&normal(zone))
        };
        let message =
            "A `multicluster` zone must also be one of the plugin's own zones. Add it to the `kubernetes` line.";
        self.refuse(line[1..].iter().find(is_foreign), Code::ZoneNotServed, message);
    }

    /// The zones in the arguments, or else those of the block. None if there are too many to compare.
    fn own_zones(&mut self) -> Option<Vec<&'a str>> {
        match self.directive.args() {
            [] if !self.checked.may_compare(self.server.keys.len(), self.directive.name()) => None,
            [] => Some(self.server.keys().map(|key| key.zone).collect()),
            words => Some(words.iter().map(|word| &*word.value).collect()),
        }
    }

    fn selectors(&mut self) {
        for line in self.directive.lines("labels").chain(self.directive.lines("namespace_labels")) {
            if let Some(message) = joined(line).and_then(|text| selector::mistake(&text)) {
                self.report(Problem::new(&line[0], Effect::Refused, Code::InvalidSelector, message));
            }
        }
    }

    fn expressions(&mut self) {
        for line in self.directive.lines("expr") {
            for problem in joined(line).map_or(Vec::new(), |text| expression::problems(&line[0], &text)) {
                self.report_as_it_is(problem);
            }
        }
    }

    /// `template` adds its variables and `group` to what `view` knows, and their types are not worked out.
    fn template_expressions(&mut self) {
        let uses_group = |line: &Line| line.iter().any(|word| word.value.contains("group"));
        let Some(line) = self.directive.lines("var").next().or(self.directive.lines("expr").find(uses_group)) else {
            return self.expressions();
        };
        let message = "Expressions with `var` or `group` are not checked. Try them on the target.";
        let releases = self.plugin.option("var").map_or(Releases::NONE, |option| option.releases);
        self.report(Problem { releases, ..Problem::new(&line[0], Effect::Unknown, Code::InvalidExpression, message) });
    }

    /// `dynupdate` serves one zone, which must hold every name that it lets a key update.
    fn updated_zone(&mut self) {
        let Some(written) = self.own_zones().filter(|zones| !zones.iter().any(|zone| is_variable(zone))) else {
            return;
        };
        let mut zones = written.into_iter().map(|zone| Zone::new(Kind::bare_zone(zone)));
        let Some(first) = zones.next() else { return };
        let (true, Some(zone)) = (zones.all(|other| other == first), first) else {
            let message = "`dynupdate` serves exactly one zone. Name it on this line.";
            return self.refuse(Some(self.directive.name()), Code::CombinationRefused, message);
        };
        let is_outside = |name: &&Word| {
            !name.is("*") && !name.is("@") && Zone::new(&name.value).is_some_and(|name| !zone.holds(&name))
        };
        let outside = self.directive.lines("allow").filter_map(|line| line.get(2)).find(is_outside);
        self.refuse(outside, Code::ZoneNotServed, "This name is outside the zone of `dynupdate`. Write it in full.");
    }

    fn search_path_source(&mut self) {
        let Some(source) = self.directive.args().last() else { return };
        let Some(name) = source.value.strip_prefix('@').filter(|name| self.server.has(name)) else { return };
        let effect = match catalog::plugin(name).and_then(|plugin| plugin.search_path) {
            Some(true) => return,
            Some(false) => Effect::Conflict,
            // Whether `autopath` finds it depends on the name that its handler gives itself.
            None => Effect::Unknown,
        };
        self.report_as_it_is(Problem::stated(source, effect, &facts::AUTOPATH_SOURCE_REFUSED));
    }

    /// Which Go built an older release is not recorded anywhere, so its newer syntax may or may not work.
    fn template_syntax(&mut self) {
        let words = self.directive.options.iter().copied().flatten().filter(|word| word.value.contains("{{"));
        let using = |feature| words.clone().find(|word| template_uses(&word.value, feature));
        if let Some(word) = using(Feature::TooDeep) {
            let message = "The parentheses of this template nest too deeply to be checked. Try it on the target.";
            self.report(Problem::new(word, Effect::Unknown, Code::CheckIncomplete, message));
        }
        for (feature, known_to_work) in [
            (Feature::Assignment, &facts::TEMPLATE_ASSIGNMENT),
            (Feature::LineEnd, &facts::TEMPLATE_LINE_END),
            (Feature::Break, &facts::TEMPLATE_BREAK),
            (Feature::ElseWith, &facts::TEMPLATE_ELSE_WITH),
        ] {
            if let Some(word) = using(feature) {
                self.checked.report(Problem::stated(word, Effect::Unknown, known_to_work).unless(known_to_work));
            }
        }
    }

    /// With files and without, `tls` has two sets of options.
    fn options_fit_arguments(&mut self) {
        let has_files = !self.directive.args().is_empty();
        let message = match has_files {
            true => "This option is for `tls` without arguments, which obtains its certificates by ACME. Delete it.",
            false => "This option needs a certificate and a key on the `tls` line, and cannot be combined with `acme`.",
        };
        for name in self.directive.options.iter().map(|line| &line[0]) {
            if let Some(option) = self.plugin.option(&name.value).filter(|option| option.needs_arguments != has_files) {
                let problem = Problem::new(name, Effect::Conflict, Code::CombinationRefused, message);
                self.report(Problem { releases: option.releases, ..problem });
            }
        }
    }

    fn max_age(&mut self) {
        let Some(line) = self.directive.lines("max_age").next_back() else { return };
        let default = self.plugin.option("expire").and_then(|option| option.default).unwrap_or_default();
        let value = |line: Line| parse_duration(&line.get(1)?.value);
        let expire = self.directive.lines("expire").next_back().map_or(parse_duration(default), value);
        let (Some(max_age), Some(expire)) = (value(line), expire) else { return };
        if !self.directive.incomplete && (1..expire).contains(&max_age) {
            let message =
                format!("`max_age` must be zero, or at least as long as `expire`, which is {default} by default.");
            self.report(Problem::new(&line[0], Effect::Conflict, Code::CombinationRefused, message));
        }
    }

    fn distinct_arguments(&mut self) {
        let repeat = first_repeat(self.directive.args().iter(), str::to_owned);
        self.refuse(repeat, Code::ArgumentRepeated, "This zone is listed twice. Delete one.");
    }

    fn distinct_secrets(&mut self) {
        let directive = self.directive;
        let first_arguments = |option| directive.lines(option).filter_map(|line| line.get(1));
        let (key, file) =
            (first_repeat(first_arguments("secret"), normal), first_repeat(first_arguments("secrets"), str::to_owned));
        for repeat in [key, file] {
            self.refuse(repeat, Code::ArgumentRepeated, "This gives a key a second secret. Delete one.");
        }
    }

    fn plain_dns_only(&mut self) {
        let name = self.directive.name();
        if self.checked.may_compare(self.server.keys.len(), name) && !self.server.keys().all(|key| key.is_plain_dns()) {
            let message = format!("`{}` works only in a server block for plain DNS. Move it to one.", self.plugin.name);
            self.report(Problem::new(name, Effect::Conflict, Code::CombinationRefused, message));
        }
    }

    fn one_zone_for_each_file(&mut self) {
        let zones = match self.directive.args() {
            [] => 0,
            [_file] => self.server.keys.len(),
            [_file, zones @ ..] => zones.len(),
        };
        if zones > 1 {
            self.report_as_it_is(Problem::stated(self.directive.name(), Effect::Conflict, &facts::FILE_READ_ONCE));
        }
    }

    fn refuse(&mut self, at: Option<&'a Word<'a>>, code: Code, message: &'static str) {
        if let Some(at) = at {
            self.report(Problem::new(at, Effect::Conflict, code, message));
        }
    }

    /// Reports it for the releases that have the plugin, with the plugin's evidence.
    fn report(&mut self, problem: Problem<'a>) {
        let releases = problem.releases;
        self.checked.report(problem.in_plugin(self.plugin, releases));
    }

    /// For a problem that has evidence of its own.
    fn report_as_it_is(&mut self, problem: Problem<'a>) {
        self.checked.report(Problem { plugin: Some(self.plugin), ..problem });
    }
}

/// A line's arguments as the one text that the plugin makes of them, if it has any and they are settled.
fn joined(line: Line) -> Option<String> {
    let words: Vec<&str> = line[1..].iter().map(|word| &*word.value).collect();
    (!words.is_empty() && !words.iter().any(|word| is_variable(word))).then(|| words.join(" "))
}

fn first_repeat<'a>(
    mut words: impl Iterator<Item = &'a Word<'a>>,
    spelling: fn(&str) -> String,
) -> Option<&'a Word<'a>> {
    let mut seen = FxHashSet::default();
    words.find(|word| !seen.insert(spelling(&word.value)))
}

fn normal(zone: &str) -> String {
    zone.trim_end_matches('.').to_ascii_lowercase()
}
