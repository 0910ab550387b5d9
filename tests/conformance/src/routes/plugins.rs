//! Writes one random directive of each plugin, in the forms that a release has.

use corefile_migrate::Release;
use fastrand::Rng;

use super::marks::{self, HOSTS_NETWORK, LINE};
use super::names::{CLUSTER, DOMAINS, Mentions, REVERSE_ZONES, ROOT, TYPES, Zone, chance, pick};
use super::stubs::{self, NODATA_STUB, NXDOMAIN_STUB};
use crate::kubernetes;

const NETWORKS: [&str; 4] = ["127.0.0.9/32", "127.0.0.8/29", "127.0.0.0/29", "127.0.0.0/8"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Plugin {
    Acl,
    Any,
    File,
    Forward,
    /// One that passes every query on. `cache` is not among them, since it would hide who answered.
    Harmless,
    Hosts,
    Kubernetes,
    Local,
    Proxy,
    Rewrite,
    Template,
    Whoami,
}

pub struct Directive {
    head: String,
    options: Vec<String>,
}

pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub release: Release,
    pub mentions: &'a mut Mentions,
    /// The zones of the block that is being written.
    pub scope: Vec<Zone>,
}

impl Directive {
    pub fn new(head: impl Into<String>) -> Self {
        Self { head: head.into(), options: Vec::new() }
    }

    pub fn lines(&self) -> Vec<String> {
        if self.options.is_empty() {
            return vec![self.head.clone()];
        }
        let options = self.options.iter().map(|option| format!("  {option}"));
        [format!("{} {{", self.head)].into_iter().chain(options).chain(["}".into()]).collect()
    }
}

impl Writer<'_> {
    pub fn is_since(&self, version: &str) -> bool {
        self.release >= Release::named(version).expect("the generator names real releases")
    }

    /// The plugins of one block in random order, each once for every line that it gets.
    pub fn choose_plugins(&mut self) -> Vec<Plugin> {
        let percentages = [
            (Plugin::Acl, 22, self.is_since("1.6.4")),
            (Plugin::Any, 8, self.is_since("1.5.1")),
            (Plugin::File, 25, true),
            (Plugin::Forward, if self.is_since("1.5.0") { 85 } else { 50 }, self.is_since("1.1.0")),
            (Plugin::Harmless, 30, true),
            (Plugin::Hosts, 35, true),
            (Plugin::Kubernetes, 22, true),
            (Plugin::Local, 8, self.is_since("1.8.1")),
            (Plugin::Proxy, 55, !self.is_since("1.4.0")),
            (Plugin::Rewrite, 42, true),
            (Plugin::Template, 28, true),
            (Plugin::Whoami, 22, true),
        ];
        let mut plugins = Vec::new();
        for (plugin, percent, exists) in percentages {
            if exists && self.chance(percent) {
                let counts: &[usize] = if plugin == Plugin::Forward { &[1, 2, 2, 3] } else { &[1, 1, 1, 2, 2, 3] };
                let count = if self.may_repeat(plugin) { self.pick(counts) } else { 1 };
                plugins.extend(vec![plugin; count]);
            }
        }
        self.rng.shuffle(&mut plugins);
        plugins
    }

    pub fn may_repeat(&self, plugin: Plugin) -> bool {
        match plugin {
            Plugin::Acl | Plugin::File | Plugin::Proxy | Plugin::Rewrite | Plugin::Template => true,
            Plugin::Forward => self.is_since("1.9.4"),
            _ => false,
        }
    }

    pub fn directive(&mut self, plugin: Plugin) -> Directive {
        match plugin {
            Plugin::Acl => self.acl(),
            Plugin::Any => Directive::new("any"),
            Plugin::File => self.file(),
            Plugin::Forward => self.forward(),
            Plugin::Harmless => Directive::new(self.pick(&["errors", "log", "loadbalance", "nsid", "metadata"])),
            Plugin::Hosts => self.hosts(),
            Plugin::Kubernetes => self.kubernetes(),
            Plugin::Local => self.local(),
            Plugin::Proxy => self.forwarder("proxy", "first"),
            Plugin::Rewrite => self.rewrite(),
            Plugin::Template => self.template(),
            Plugin::Whoami => Directive::new("whoami"),
        }
    }

    pub fn view(&mut self) -> Directive {
        let expression = match self.rng.u8(..100) {
            0..40 => self.condition(),
            40..55 => format!("not ({})", self.condition()),
            55..70 => format!("{} && {}", self.condition(), self.condition()),
            70..88 => format!("{} || {}", self.condition(), self.condition()),
            _ => format!("{} || {} && not ({})", self.condition(), self.condition(), self.condition()),
        };
        Directive { head: format!("view v{LINE}"), options: vec![format!("expr {expression}")] }
    }

    fn condition(&mut self) -> String {
        match self.rng.u8(..100) {
            0..45 => format!("incidr(client_ip(), '{}')", self.pick(&NETWORKS)),
            45..60 => format!("type() {} '{}'", self.pick(&["==", "!="]), self.kind()),
            60..70 => format!("type() in ['A', '{}']", self.pick(&TYPES[1..])),
            70..88 => format!("name() == '{}.'", self.name()),
            _ => format!("name() matches '^{}[.]'", self.pick(&["www", "(api|old)"])),
        }
    }

    fn acl(&mut self) -> Directive {
        let head = format!("acl{}", self.zones(50));
        let count = self.rng.usize(1..=2);
        Directive { head, options: (0..count).map(|_| self.acl_policy()).collect() }
    }

    fn acl_policy(&mut self) -> String {
        let mut policy = String::from(match self.rng.u8(..100) {
            0..25 if self.is_since("1.8.2") => "filter",
            25..40 if self.is_since("1.10.1") => "drop",
            40..70 => "allow",
            _ => "block",
        });
        if self.chance(50) {
            policy += &format!(" type {}", self.pick(&["A", "AAAA", "MX TXT", "A AAAA", "PTR DS", "*"]));
        }
        if self.chance(75) {
            policy += &format!(" net {}", self.pick(&NETWORKS));
        }
        policy
    }

    fn file(&mut self) -> Directive {
        let head = format!("file {}{}", marks::zone_file(LINE), self.zones(80));
        let options = if self.is_since("1.12.2") { self.fallthrough(50) } else { Vec::new() };
        Directive { head, options }
    }

    fn forward(&mut self) -> Directive {
        let mut directive = self.forwarder("forward", "sequential");
        // Mostly beside the stub that brings the option into play.
        let percent = |stub| if directive.head.contains(stub) { 75 } else { 12 };
        let (next, next_on_nodata) = (percent(NXDOMAIN_STUB), percent(NODATA_STUB));
        if self.is_since("1.11.4") && self.chance(next) {
            directive.options.push("next NXDOMAIN".into());
        }
        if self.is_since("1.14.4") && self.chance(next_on_nodata) {
            directive.options.push("next_on_nodata".into());
        }
        directive
    }

    /// `in_order` is the plugin's policy that always starts with the first upstream.
    fn forwarder(&mut self, plugin: &str, in_order: &str) -> Directive {
        let from = if self.chance(68) { ROOT } else { self.zone() };
        let mut upstreams = stubs::ADDRESSES;
        self.rng.shuffle(&mut upstreams);
        let count = self.pick(&[1, 1, 1, 1, 1, 2]);
        let mut directive = Directive::new(format!("{plugin} {} {}", from.written, upstreams[..count].join(" ")));
        if count > 1 {
            directive.options.push(format!("policy {in_order}"));
        }
        if self.chance(25) {
            let exception = if self.chance(70) { self.zone().written.into() } else { self.name() };
            directive.options.push(format!("except {exception}"));
        }
        directive
    }

    fn hosts(&mut self) -> Directive {
        let head = match self.chance(60) {
            true => "hosts".into(),
            false => format!("hosts {}{}", self.pick(&["/etc/hosts", "/dev/null"]), self.zones(85)),
        };
        let mut options = vec![format!("{HOSTS_NETWORK}{LINE} {} {}", self.name(), self.name())];
        if self.chance(25) {
            options.push(format!("::1 {}", self.name()));
        }
        if self.chance(15) {
            // The fixture /etc/hosts has it.
            self.mentions.names.push("dns.example.org".into());
        }
        options.extend(self.fallthrough(75));
        Directive { head, options }
    }

    fn kubernetes(&mut self) -> Directive {
        let zones = match self.rng.u8(..100) {
            0..40 => " cluster.local in-addr.arpa ip6.arpa".into(),
            40..65 => " cluster.local".into(),
            _ => self.zones(75),
        };
        if zones.contains(CLUSTER.written) && self.scope.iter().any(|zone| zone.holds(CLUSTER.name)) {
            self.mentions.zones.extend([CLUSTER, REVERSE_ZONES[0]]);
        }
        // The TTL shows in the SOA record, and so tells the line.
        let mut options = vec![format!("endpoint http://{}", kubernetes::ADDRESS), format!("ttl {LINE}")];
        if zones.contains("ip6.arpa") && self.chance(60) {
            options.push("fallthrough in-addr.arpa ip6.arpa".into());
        } else {
            options.extend(self.fallthrough(45));
        }
        Directive { head: format!("kubernetes{zones}"), options }
    }

    fn local(&mut self) -> Directive {
        let names = ["localhost", "localhost.example.org", "app.localhost", "1.0.0.127.in-addr.arpa"];
        self.mentions.names.extend([pick(self.rng, &names).into(), pick(self.rng, &names).into()]);
        Directive::new("local")
    }

    fn rewrite(&mut self) -> Directive {
        let mode = self.pick(&["", "", " stop", " continue", " continue"]);
        if self.chance(15) {
            let types = self.pick(&["AAAA A", "ANY A", "MX TXT", "A AAAA", "TXT A"]);
            return Directive::new(format!("rewrite{mode} type {types}"));
        }
        let (from, to) = (self.domain().name, self.pick(&DOMAINS).name);
        self.mentions.names.extend([format!("old.{from}"), format!("www.{from}")]);
        let dot = self.pick(&["", "."]);
        let pattern = from.replace('.', r"\.");
        let rule = match self.rng.u8(..100) {
            0..12 => format!("{} {}", self.name(), self.name()),
            12..28 => format!("exact {}{dot} {}{dot}", self.name(), self.name()),
            28..42 => format!("prefix {}", self.pick(&["old www", "www. api.", "db.old. www."])),
            42..54 => format!("suffix .{from}{dot} .{to}{dot}"),
            54..64 => format!("suffix {from}{dot} {to}{dot}"),
            64..76 => format!("substring {from} {to}"),
            76..90 => format!(r"regex (.*)\.{pattern} {{1}}.{to}"),
            _ => format!(r"regex ^(www|old)\.{pattern}\.$ {{1}}.{to}{dot}"),
        };
        // Without the name of its kind, a rule takes no further words.
        let has_kind = rule.split(' ').count() > 2;
        let answer = if has_kind && self.is_since("1.8.4") && self.chance(35) { " answer auto" } else { "" };
        Directive::new(format!("rewrite{mode} name {rule}{answer}"))
    }

    fn template(&mut self) -> Directive {
        let class = self.pick(&["IN", "IN", "IN", "IN", "ANY", "ANY", "CH"]);
        let kind = if self.chance(30) { "ANY" } else { self.kind() };
        let head = format!("template {class} {kind}{}", self.zones(65));
        let mut options = Vec::new();
        for _ in 0..self.pick(&[0, 0, 1, 1, 1, 2]) {
            let pattern = self.pick(&[r"^www\.", r"^(api|old)\.", r"old\.", r"\.example\.$", r"^[0-9]+\."]);
            options.push(format!("match {pattern}"));
        }
        if kind == "A" && self.chance(75) {
            options.push(format!(r#"answer "{{{{ .Name }}}} 60 IN A 127.2.0.{LINE}""#));
        } else {
            options.push(format!("rcode {}", self.pick(&["NXDOMAIN", "NXDOMAIN", "NOERROR", "REFUSED", "SERVFAIL"])));
        }
        options.push(format!(r#"authority ". 60 IN NS {}""#, marks::server_name("template", LINE)));
        options.extend(self.fallthrough(60));
        Directive { head, options }
    }

    /// That option, with or without zones, or nothing.
    fn fallthrough(&mut self, percent: u8) -> Vec<String> {
        if self.chance(percent) { vec![format!("fallthrough{}", self.zones(30))] } else { Vec::new() }
    }

    /// One or two zones, each after a space, or nothing.
    fn zones(&mut self, percent: u8) -> String {
        let count = if self.chance(percent) { self.pick(&[1, 1, 1, 2]) } else { 0 };
        let mut zones: Vec<_> = (0..count).map(|_| self.zone()).collect();
        zones.dedup();
        zones.iter().map(|zone| format!(" {}", zone.written)).collect()
    }

    fn zone(&mut self) -> Zone {
        let is_reverse_block = self.scope.iter().all(|zone| REVERSE_ZONES.contains(zone));
        if is_reverse_block || self.chance(12) { self.zone_of(&REVERSE_ZONES) } else { self.domain() }
    }

    fn domain(&mut self) -> Zone {
        self.zone_of(&DOMAINS)
    }

    /// Mostly one that the block's queries can fall into.
    fn zone_of(&mut self, all: &[Zone]) -> Zone {
        let overlaps = |zone: &Zone| self.scope.iter().any(|key| key.holds(zone.name) || zone.holds(key.name));
        let near: Vec<_> = all.iter().copied().filter(overlaps).collect();
        let zone = if !near.is_empty() && self.chance(88) { self.pick(&near) } else { self.pick(all) };
        self.mentions.zones.push(zone);
        zone
    }

    fn name(&mut self) -> String {
        let name = self.domain().name_under(self.rng);
        self.mentions.names.push(name.clone());
        name
    }

    fn kind(&mut self) -> &'static str {
        if self.chance(55) { "A" } else { self.pick(&TYPES) }
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        pick(self.rng, items)
    }

    fn chance(&mut self, percent: u8) -> bool {
        chance(self.rng, percent)
    }
}
