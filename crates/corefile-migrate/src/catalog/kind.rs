//! The kinds of word that a pattern can ask for, each judged as CoreDNS's Go code judges it.

use std::net::IpAddr;

use lexical_parse_float::FromLexical;

use super::go::{self, Feature, Integer};
use super::value::{
    digits, host_of, is_domain_name, is_host_name, is_ip, is_padded_ip, parse_cidr, parse_duration, split_host_port,
};

const SECOND: i64 = 1_000_000_000;

/// Two numbers are the lowest and the highest value. A duration's are in nanoseconds.
pub enum Kind {
    Word,
    Keyword {
        word: &'static str,
        any_case: bool,
    },
    /// One of `words`, which are joined by spaces and together called `name`.
    Listed {
        name: &'static str,
        words: &'static str,
        any_case: bool,
    },
    Containing(&'static str),
    Lacking(&'static str),
    /// Any word but these.
    Except(&'static str),
    Int(i64, i64),
    /// An integer without a sign.
    Digits(i64, i64),
    /// Digits that may also be hexadecimal or octal.
    Number(i64, i64),
    /// The same, or with the `0b`, `0o` and `_` that only newer Go reads.
    NewNumber(i64, i64),
    Float(i64, i64),
    Percent(i64, i64),
    Duration(i64, i64),
    WholeSeconds,
    TtlRange,
    /// Literal data for an EDNS0 option.
    Hex,
    Zone,
    Ip,
    Ipv4,
    Ipv6,
    Cidr,
    /// A network whose mask has this many bits.
    PrefixLength(i64, i64),
    Nat64Prefix,
    /// With a length that RFC 6052 allows, and zero in the byte that it reserves.
    SiitPrefix,
    Interface,
    /// `HOST:PORT`, where either may be anything or empty.
    HostPort,
    /// The same, with a host and a port that can be opened.
    Listen,
    NumericListen,
    Endpoint,
    ScopedEndpoint,
    BracketedIp,
    /// An IPv4 address with a bracket on one side, as in a list.
    HalfBracketedIp,
    /// An IPv4 address with leading zeros, alone or with a port or a mask.
    PaddedIp,
    HostEndpoint,
    /// `SCHEME://HOST[:PORT][/PATH]`, or `HOST[:PORT]`.
    Url,
    /// A word that can only be meant as a file, where an address could stand too.
    Path,
    RelativePath,
    /// Parts joined by colons, none empty, as this example shows.
    Fields(&'static str),
    Regex,
    LongRegex,
    /// With a group named as `(?<name>`, which only newer Go reads.
    NewRegex,
    /// Compiled in lower case.
    LowerRegex,
    CapturingRegex,
    /// Uses no more groups than the regular expression before it has.
    Replacement,
    /// Each `{...}` in it is a group of the regular expression before it, or a metadata label.
    MetadataReplacement,
    /// The target of an exact rewrite, which is checked backwards: as an expression, with the name as its replacement.
    ExactTarget,
    Template,
    /// A template that calls this function.
    TemplateCalling(&'static str),
    /// A template with a number that only newer Go reads.
    TemplateWithNewNumber,
    /// `{plugin/name}`, with this many slashes.
    Label(i64, i64),
}

impl Kind {
    pub fn accepts(&self, word: &str, previous: &str) -> bool {
        let same = |known: &str, any_case| known == word || any_case && known.eq_ignore_ascii_case(word);
        let within = |value: Option<i64>, low, high| value.is_some_and(|value| low <= value && value <= high);
        match *self {
            Self::Word => true,
            Self::Keyword { word: keyword, any_case } => same(keyword, any_case),
            Self::Listed { words, any_case, .. } => words.split(' ').any(|known| same(known, any_case)),
            Self::Containing(part) => word.contains(part),
            Self::Lacking(part) => !word.contains(part),
            Self::Except(words) => !words.split(' ').any(|known| known == word),
            Self::Int(low, high) => within(word.parse().ok(), low, high),
            Self::Digits(low, high) => within(digits(word, 10), low, high),
            Self::Number(low, high) => {
                Integer::parse(word).is_some_and(|number| !number.is_new_syntax && (low..=high).contains(&number.value))
            }
            Self::NewNumber(low, high) => within(Integer::parse(word).map(|number| number.value), low, high),
            Self::Float(low, high) => {
                f64::from_lexical(word.as_bytes()).is_ok_and(|value| (low as f64..=high as f64).contains(&value))
            }
            Self::Percent(low, high) => within(word.strip_suffix('%').and_then(|n| n.parse().ok()), low, high),
            Self::Duration(low, high) => within(parse_duration(word), low, high),
            Self::WholeSeconds => parse_duration(word).is_some_and(|value| value >= 0 && value % SECOND == 0),
            Self::TtlRange => word.split_once('-').is_some_and(|(low, high)| {
                let end = |text: &str, open| if text.is_empty() { Some(open) } else { digits(text, 10) };
                word != "-" && end(low, 0).is_some_and(|low| within(end(high, i32::MAX.into()), low, u32::MAX.into()))
            }),
            Self::Hex if word.starts_with('{') && word.ends_with('}') => false,
            Self::Hex => word
                .strip_prefix("0x")
                .is_none_or(|hex| hex.len() % 2 == 0 && hex.bytes().all(|b| b.is_ascii_hexdigit())),
            Self::Zone => !word.ends_with(':') && is_domain_name(Self::bare_zone(word)),
            Self::Ip => is_ip(word),
            Self::Ipv4 => word.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_ipv4()),
            Self::Ipv6 => is_ip(word) && !Self::Ipv4.accepts(word, ""),
            Self::Cidr => parse_cidr(word).is_some(),
            Self::PrefixLength(low, high) => within(parse_cidr(word).map(|(_, bits)| bits.into()), low, high),
            Self::SiitPrefix => match parse_cidr(word) {
                Some((IpAddr::V6(_), 32 | 40 | 48 | 56 | 64)) => true,
                Some((IpAddr::V6(ip), 96)) => ip.octets()[8] == 0,
                _ => false,
            },
            Self::Nat64Prefix => {
                parse_cidr(word).is_some_and(|(ip, bits)| ip.is_ipv6() && bits % 8 == 0 && (32..=96).contains(&bits))
            }
            Self::Interface => {
                word.len() < 16
                    && word.starts_with(char::is_alphabetic)
                    && !word.contains(['/', ':'])
                    && word != "localhost"
                    // A VLAN has a number after its dot; anything else is a host name.
                    && word.split('.').skip(1).all(|part| digits(part, 10).is_some())
            }
            Self::HostPort => split_host_port(word).is_some(),
            // An image without /etc/services knows only the few names built into Go.
            Self::Listen => split_host_port(word).is_some_and(|(host, port)| {
                (host.is_empty() || is_host_name(host) || is_ip(host.split('%').next().unwrap_or(host)))
                    && (port.parse::<u16>().is_ok() || matches!(port, "" | "http" | "https"))
            }),
            Self::NumericListen => {
                Self::Listen.accepts(word, "") && !word.contains(['%', '+']) && !word.ends_with(char::is_alphabetic)
            }
            Self::Endpoint => is_ip(host_of(word)),
            Self::ScopedEndpoint => host_of(word).rsplit_once('%').is_some_and(|(ip, _)| is_ip(ip)),
            Self::BracketedIp => word
                .strip_prefix('[')
                .and_then(|word| word.strip_suffix(']'))
                .is_some_and(|ip| is_ip(ip.split('%').next().unwrap_or(ip))),
            Self::HalfBracketedIp => !word.contains(':') && is_ip(word.trim_matches(['[', ']'])),
            Self::Url => {
                let rest = word.split_once("://").map(|(_, rest)| rest.split('/').next().unwrap_or(rest));
                let host = rest.unwrap_or(word.strip_suffix('/').unwrap_or(word));
                // Go looks for a port only after the last colon, so a list with commas passes for one host.
                let port = host.rsplit_once(':').map_or("", |(_, port)| port);
                !host.bytes().any(|byte| b"/ %{|\\^`".contains(&byte))
                    && (host.ends_with(']') || port.bytes().all(|byte| byte.is_ascii_digit()))
            }
            Self::PaddedIp => is_padded_ip(host_of(word.split('/').next().unwrap_or(word))),
            Self::HostEndpoint => !word.contains('/') && is_host_name(host_of(word).split('%').next().unwrap_or(word)),
            Self::Path => {
                (word.contains('/') || word.ends_with(".conf"))
                    && !word.contains("://")
                    && !word.ends_with('/')
                    && !is_ip(host_of(word.split('/').next().unwrap_or(word)))
            }
            Self::RelativePath => !word.starts_with(['/', '{']),
            Self::Fields(example) => {
                let count = example.split(':').count();
                word.splitn(count, ':').filter(|field| !field.is_empty()).count() == count
            }
            Self::Regex => !word.contains("(?<") && Self::NewRegex.accepts(word, previous),
            Self::NewRegex => word.len() <= go::MAX_REGEX_BYTES && go::regex_groups(word).is_some(),
            Self::LowerRegex => Self::NewRegex.accepts(&word.to_ascii_lowercase(), previous),
            Self::LongRegex => word.len() > go::MAX_REGEX_BYTES && go::regex_groups(word).is_some(),
            Self::CapturingRegex => word.len() <= go::MAX_REGEX_BYTES && go::regex_groups(word) > Some(0),
            Self::Replacement => go::regex_groups(previous).is_none_or(|groups| go::placeholders(word) <= groups),
            Self::MetadataReplacement => {
                let groups = go::regex_groups(previous).map_or(i64::MAX, |groups| groups as i64);
                let is_placeholder = |name: &str| within(name.parse().ok(), 0, groups) || is_label(name, 1, i64::MAX);
                let mut parts = word.split('{');
                parts.next().is_some_and(|text| !text.contains('}'))
                    && parts.all(|part| {
                        part.split_once('}').is_some_and(|(name, text)| is_placeholder(name) && !text.contains('}'))
                    })
            }
            Self::ExactTarget => go::regex_groups(word).is_some_and(|groups| go::placeholders(previous) <= groups),
            Self::Template => go::is_template(word),
            Self::TemplateCalling(function) => go::template_uses(word, Feature::Function(function)),
            Self::TemplateWithNewNumber => go::template_uses(word, Feature::NewNumber),
            Self::Label(low, high) => word
                .strip_prefix('{')
                .and_then(|word| word.strip_suffix('}'))
                .is_some_and(|name| is_label(name, low, high)),
        }
    }

    /// A zone among a plugin's arguments, without the scheme and the port that it may have.
    pub fn bare_zone(word: &str) -> &str {
        let word = word.strip_prefix("dns://").unwrap_or(word);
        word.rsplit_once(':').filter(|(_, port)| port.parse::<i64>().is_ok()).map_or(word, |(zone, _)| zone)
    }

    /// For a sentence: "expects ...".
    pub fn describe(&self) -> String {
        let number = |value: i64| value.to_string();
        let name = match *self {
            Self::Keyword { word, .. } => return format!("`{word}`"),
            Self::Fields(example) => return format!("`{example}`"),
            Self::Containing(part) => return format!("a word with `{part}`"),
            Self::Lacking(part) => return format!("a word without `{part}`"),
            Self::Int(low, high) | Self::Digits(low, high) | Self::Number(low, high) | Self::NewNumber(low, high) => {
                return bounded("a whole number", low, high, number);
            }
            Self::Float(low, high) => return bounded("a number", low, high, number),
            Self::Percent(low, high) => return bounded("a percentage", low, high, |value| format!("{value}%")),
            Self::Duration(1, i64::MAX) => "a duration above zero (such as `5s`)",
            Self::Duration(low, high) => {
                return bounded("a duration with its unit", low, high, |value| format!("{}s", value / SECOND));
            }
            Self::Listed { name, .. } => name,
            Self::Word | Self::RelativePath | Self::Except(_) => "a value",
            Self::WholeSeconds => "a duration of whole seconds",
            Self::TtlRange => "a range such as `10-300`",
            Self::Hex => "text, or `0x` and pairs of hexadecimal digits",
            Self::Zone => "a zone",
            Self::Ip
            | Self::Endpoint
            | Self::ScopedEndpoint
            | Self::BracketedIp
            | Self::HalfBracketedIp
            | Self::PaddedIp => "an IP address",
            Self::Ipv4 => "an IPv4 address",
            Self::Ipv6 => "an IPv6 address",
            Self::SiitPrefix => "an IPv6 prefix of 32, 40, 48, 56, 64 or 96 bits whose ninth byte is zero",
            Self::Cidr | Self::PrefixLength(..) => "a network such as `10.0.0.0/8`",
            Self::Nat64Prefix => "an IPv6 prefix of 32 to 96 bits, in whole bytes",
            Self::Interface => "an interface name",
            Self::HostPort | Self::Listen | Self::NumericListen => "an address with a port, such as `:8080`",
            Self::HostEndpoint => "a host name",
            Self::Url => "a URL such as `https://host:443`",
            Self::Path => "the path of a resolv.conf file",
            Self::Regex | Self::LongRegex | Self::NewRegex => "a regular expression in Go's syntax",
            Self::LowerRegex => "a regular expression that is valid in lower case",
            Self::CapturingRegex => "a regular expression with a group",
            Self::Replacement => "a replacement with no more `{N}` than the expression has groups",
            Self::MetadataReplacement => "a replacement with a group or a metadata label in each `{}`",
            Self::ExactTarget => "a plain name (patterns need `name regex FROM TO`)",
            Self::Template | Self::TemplateCalling(_) | Self::TemplateWithNewNumber => "a well-formed Go template",
            Self::Label(..) => "a metadata label such as `{plugin/name}`",
        };
        name.into()
    }

    /// For a sentence: "a zone, a number or `off`".
    pub fn alternatives(kinds: &[&Self]) -> String {
        // A list's name also stands for the record types and response codes that only some releases have.
        let has_list = kinds.iter().any(|kind| matches!(kind, Self::Listed { .. }));
        let is_member = |kind: &Self| {
            has_list && matches!(kind, Self::Keyword { word, .. } if word.starts_with(char::is_uppercase))
        };
        let mut descriptions: Vec<String> = Vec::new();
        for description in kinds.iter().copied().filter(|kind| !is_member(kind)).map(Self::describe) {
            if !descriptions.contains(&description) {
                descriptions.push(description);
            }
        }
        match descriptions.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => String::new(),
        }
    }
}

/// Whether `name` is a metadata label with `low` to `high` slashes.
fn is_label(name: &str, low: i64, high: i64) -> bool {
    !name.starts_with('/') && !name.ends_with('/') && (low..=high).contains(&(name.matches('/').count() as i64))
}

fn bounded(name: &str, low: i64, high: i64, show: impl Fn(i64) -> String) -> String {
    match (low, high) {
        (i64::MIN, i64::MAX) => name.into(),
        (_, i64::MAX) => format!("{name}, at least {}", show(low)),
        (i64::MIN, _) => format!("{name}, at most {}", show(high)),
        _ if low == high => format!("`{}`", show(low)),
        _ => format!("{name} from {} to {}", show(low), show(high)),
    }
}
