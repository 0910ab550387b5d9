//! Reads a Corefile in the terms of the chart's values.

use std::ops::Range;

use corefile_syntax::{Item, Word, parse};

use super::BLOCK_MARGIN;
use crate::document::text::{indentation, is_blank, lines};

/// The port that each scheme implies. The chart renders a server wrongly without one.
const PORTS: &[(&str, &str)] =
    &[("tls://", "853"), ("quic://", "853"), ("grpc://", "443"), ("https://", "443"), ("https3://", "443")];

pub struct Server<'a> {
    pub start: usize,
    /// With their schemes. The chart writes the port once, after the last.
    pub zones: Vec<&'a str>,
    pub port: &'a str,
    pub plugins: Vec<Plugin<'a>>,
}

pub struct Plugin<'a> {
    pub start: usize,
    pub name: &'a str,
    pub parameters: &'a str,
    /// Whole lines, without the margin that rendering added.
    pub block: String,
}

/// None if the text has a syntax error.
pub fn servers(text: &str) -> Option<Vec<Server<'_>>> {
    let tree = parse(text);
    let mut servers = Vec::new();
    for item in &tree.items {
        let Item::Server(server) = item else { continue };
        let keys = &tree.words[server.keys.clone()];
        let mut zones: Vec<&str> = keys.iter().map(|key| text[key.span()].trim_end_matches(',')).collect();
        let last = zones.last_mut()?;
        let implied = PORTS.iter().find(|(scheme, _)| last.starts_with(scheme)).map_or("53", |&(_, port)| port);
        let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
        let port;
        (*last, port) = last.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((last, implied));
        let plugins = server.directives.iter().map(|words| plugin(text, &tree.words[words.clone()])).collect();
        servers.push(Server { start: keys[0].span().start, zones, port, plugins });
    }
    tree.error.is_none().then_some(servers)
}

/// Whether two Corefiles have the same servers and plugins, however they are laid out.
pub fn same_servers(a: &str, b: &str) -> bool {
    let words = |text: &str| {
        let mut words = String::new();
        for server in servers(text)? {
            words.extend([&server.zones.join(" "), ":", server.port, "\n"]);
            for plugin in &server.plugins {
                for line in [plugin.name, plugin.parameters].into_iter().chain(plugin.block.lines()) {
                    words.extend([line.trim_ascii(), if is_blank(line) { "" } else { "\n" }]);
                }
            }
        }
        Some(words)
    };
    words(a).is_some_and(|a| Some(a) == words(b))
}

fn plugin<'a>(text: &'a str, words: &[Word]) -> Plugin<'a> {
    let last = &words[words.len() - 1];
    let open = words.iter().skip(1).position(|word| word.is("{")).filter(|_| last.is("}")).map(|index| index + 1);
    let parameters = match &words[1..open.unwrap_or(words.len())] {
        [] => "",
        words => &text[words[0].span().start..words[words.len() - 1].span().end],
    };
    let block = open.map(|open| dedent(text, words[open].span().end..last.span().start));
    Plugin { start: words[0].span().start, name: &text[words[0].span()], parameters, block: block.unwrap_or_default() }
}

fn dedent(text: &str, inside: Range<usize>) -> String {
    let inside = text[inside].trim_ascii_end().trim_start_matches(' ');
    let mut block = String::new();
    for (_, line) in lines(inside.strip_prefix('\n').unwrap_or(inside)) {
        block.push_str(&line[indentation(line).min(BLOCK_MARGIN.len())..]);
    }
    if block.is_empty() { block } else { block + "\n" }
}
