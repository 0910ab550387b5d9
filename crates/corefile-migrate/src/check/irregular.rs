//! The few refusals that compare values with each other or span words, which no pattern can express.

use corefile_syntax::Word;
use rustc_hash::FxHashSet;

use super::{Checked, Effect, Key, Problem, expression, key, selector};
use crate::catalog::{Kind, Plugin, parse_cidr, parse_duration, spans};
use crate::engine::{Line, Server, Stanza, is_variable};
use crate::release::Releases;

/// Plugins that `autopath` finds by name, but that have no search path to give it.
const WITHOUT_SEARCH_PATH: &str = "auto autopath cache errors etcd file forward grpc hosts k8s_external loadbalance log \
                                   prometheus proxy rewrite template whoami";

pub fn check<'a>(plugin: &'static Plugin, stanza: &Stanza<'a>, server: &Server<'a>, checked: &mut Checked<'a>) {
    let mut check = Check { plugin, stanza, server, checked };
    match plugin.name {
        "kubernetes" => check.kubernetes(),
        "view" => check.view(),
        "tls" => check.tls(),
        "forward" => {
            let message = "`max_age` must be zero, or at least as long as `expire`, which is 10s by default.";
            check.refuse(too_young(stanza), "combination-refused", message);
        }
        "route53" | "azure" | "clouddns" => {
            let repeat = first_repeat(stanza.args().iter(), str::to_owned);
            check.refuse(repeat, "argument-repeated", "This zone is listed twice. Delete one.");
        }
        "tsig" => {
            for (option, spelling) in [("secret", normal as fn(&str) -> String), ("secrets", str::to_owned)] {
                let repeat = first_repeat(stanza.lines(option).filter_map(|line| line.get(1)), spelling);
                check.refuse(repeat, "argument-repeated", "This gives a key a second secret. Delete one.");
            }
        }
        "shed" => {
            let other = Key::all(server).any(|key| key.scheme.name != "dns").then(|| stanza.name());
            check.refuse(other, "combination-refused", "`shed` works only in a server block for plain DNS.");
        }
        "autopath" => check.autopath(),
        "file" if stanza.args().len() > 2 || stanza.args().len() == 1 && server.read_keys.len() > 1 => {
            let problem = Problem::in_span(stanza.name(), Effect::Conflict, &spans::FILE_READ_ONCE);
            check.checked.report(Problem { plugin: Some(plugin), ..problem });
        }
        "template" => check.template(),
        _ => {}
    }
}

struct Check<'c, 'a> {
    plugin: &'static Plugin,
    stanza: &'c Stanza<'a>,
    server: &'c Server<'a>,
    checked: &'c mut Checked<'a>,
}

impl<'a> Check<'_, 'a> {
    fn kubernetes(&mut self) {
        let (stanza, server) = (self.stanza, self.server);
        if stanza.args().is_empty() && !self.checked.may_compare(server.keys.len(), stanza.name()) {
            return;
        }
        // The releases that find a zone which is not a reverse zone, and those that keep it.
        let (mut forward, mut kept, mut any) = (Releases::NONE, Releases::NONE, false);
        for zone in own_zones(stanza, server) {
            let releases = match &*normal(Kind::bare_zone(zone)) {
                "in-addr.arpa" | "ip6.arpa" => spans::REVERSE_ROOTS_COUNT.releases,
                name if name.ends_with(".in-addr.arpa") || name.ends_with(".ip6.arpa") => Releases::NONE,
                _ if parse_cidr(zone).is_some() => Releases::NONE,
                _ => Releases::ALL,
            };
            (forward, kept, any) = (forward | releases, kept | (releases - key::dropping(zone)), true);
        }
        if any && kept != Releases::ALL {
            let message = "`kubernetes` needs a zone that is not a reverse zone, such as `cluster.local`.";
            let problem = Problem::said(stanza.name(), Effect::Conflict, "only-reverse-zones", message);
            self.report(Problem { releases: !forward, ..problem });
            if let Some(zone) = stanza.args().first() {
                let problem = Problem::in_span(zone, Effect::Conflict, &spans::INVALID_ZONES_DROPPED);
                self.checked.report(Problem { plugin: Some(self.plugin), releases: forward - kept, ..problem });
            }
        }
        let message =
            "A `multicluster` zone must also be one of the plugin's own zones. Add it to the `kubernetes` line.";
        self.refuse(foreign_cluster_zone(stanza, server), "zone-not-served", message);
        for line in stanza.lines("labels").chain(stanza.lines("namespace_labels")) {
            if let Some(message) = joined(line).and_then(|text| selector::fault(&text)) {
                self.report(Problem::said(&line[0], Effect::Refused, "invalid-selector", message));
            }
        }
    }

    fn autopath(&mut self) {
        let Some(source) = self.stanza.args().last() else { return };
        let Some(name) = source.value.strip_prefix('@').filter(|name| self.server.has(name)) else { return };
        // Whether it finds any other depends on the name that the plugin's handler gives itself.
        let effect = match name {
            "kubernetes" | "erratic" => return,
            _ if WITHOUT_SEARCH_PATH.split(' ').any(|known| known == name) => Effect::Conflict,
            _ => Effect::Unknown,
        };
        let problem = Problem::in_span(source, effect, &spans::AUTOPATH_SOURCE_REFUSED);
        self.checked.report(Problem { plugin: Some(self.plugin), ..problem });
    }

    fn view(&mut self) {
        for line in self.stanza.lines("expr") {
            for fault in joined(line).map_or(Vec::new(), |text| expression::faults(&text)) {
                let problem = Problem::said(&line[0], fault.effect, "invalid-expression", fault.message);
                let problem = problem.on(fault.releases, &spans::EXPRESSION_FUNCTIONS.evidence);
                self.checked.report(Problem { plugin: Some(self.plugin), ..problem });
            }
        }
    }

    /// Which Go built an older release is not recorded anywhere, so its newer syntax may or may not work.
    fn template(&mut self) {
        let too_deep =
            |word: &&Word| word.value.contains('(') && Kind::TemplateUsing("too-deep").accepts(&word.value, "");
        if let Some(word) = self.stanza.options.iter().copied().flatten().find(too_deep) {
            let message = "The parentheses of this template nest too deeply to be checked. Try it on the target.";
            self.report(Problem::said(word, Effect::Unknown, "check-incomplete", message));
        }
        for span in
            [&spans::TEMPLATE_ASSIGNMENT, &spans::TEMPLATE_LINE_END, &spans::TEMPLATE_BREAK, &spans::TEMPLATE_ELSE_WITH]
        {
            let kind = Kind::TemplateUsing(&span.code["template-".len()..]);
            if let Some(word) = self.stanza.options.iter().copied().flatten().find(|word| kind.accepts(&word.value, ""))
            {
                self.checked
                    .report(Problem { releases: !span.releases, ..Problem::in_span(word, Effect::Unknown, span) });
            }
        }
    }

    /// With files and without, `tls` has two sets of options.
    fn tls(&mut self) {
        let has_files = !self.stanza.args().is_empty();
        let needs_files = |word: &Word| word.is("client_auth") || word.is("keylog");
        let message = match has_files {
            true => "This option is for `tls` without arguments, which obtains its certificates by ACME. Delete it.",
            false => "This option needs a certificate and a key on the `tls` line, and cannot be combined with `acme`.",
        };
        for name in self.stanza.options.iter().map(|line| &line[0]).filter(|name| needs_files(name) != has_files) {
            let releases = self.plugin.option(&name.value).map_or(Releases::NONE, |option| option.releases);
            self.report(Problem { releases, ..Problem::said(name, Effect::Conflict, "combination-refused", message) });
        }
    }

    fn refuse(&mut self, at: Option<&'a Word<'a>>, code: &'static str, message: &'static str) {
        if let Some(at) = at {
            self.report(Problem::said(at, Effect::Conflict, code, message));
        }
    }

    fn report(&mut self, problem: Problem<'a>) {
        let releases = problem.releases;
        self.checked.report(problem.in_plugin(self.plugin, releases));
    }
}

/// A line's arguments as the one text that the plugin makes of them, if it has any and they are settled.
fn joined(line: Line) -> Option<String> {
    let words: Vec<&str> = line[1..].iter().map(|word| &*word.value).collect();
    (!words.is_empty() && !words.iter().any(|word| is_variable(word))).then(|| words.join(" "))
}

fn own_zones<'s, 'a>(stanza: &'s Stanza<'a>, server: &'s Server<'a>) -> impl Iterator<Item = &'a str> + 's {
    let args = stanza.args();
    let keys = Key::all(server).filter(|_| args.is_empty()).map(|key| key.zone);
    args.iter().map(|word| &*word.value).chain(keys)
}

fn foreign_cluster_zone<'a>(stanza: &Stanza<'a>, server: &Server<'a>) -> Option<&'a Word<'a>> {
    let zones = &stanza.lines("multicluster").next_back()?[1..];
    let own: FxHashSet<String> = own_zones(stanza, server).map(Kind::bare_zone).map(normal).collect();
    let is_foreign = |zone: &str| !is_variable(zone) && key::dropping(zone).is_empty() && !own.contains(&normal(zone));
    let certain = !own.is_empty() && !own.iter().any(|zone| is_variable(zone));
    // A network among the plugin's zones stands for reverse zones.
    let has_network = own.iter().any(|zone| zone.contains('/'));
    let mut zones = zones.iter().filter(|zone| certain && !(has_network && normal(&zone.value).ends_with(".arpa")));
    zones.find(|zone| is_foreign(Kind::bare_zone(&zone.value)))
}

fn too_young<'a>(stanza: &Stanza<'a>) -> Option<&'a Word<'a>> {
    let value = |line: &[Word]| parse_duration(&line.get(1)?.value);
    let max_age = stanza.lines("max_age").next_back().filter(|_| !stanza.incomplete)?;
    let expire = stanza.lines("expire").next_back().map_or(parse_duration("10s"), value)?;
    (1..expire).contains(&value(max_age)?).then_some(&max_age[0])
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
