//! Reads a Corefile in the terms of the chart's values.

use std::ops::Range;

use corefile_syntax::{Item, Word, parse};

use super::BLOCK_MARGIN;
use crate::document::text::{indentation, is_blank, lines, next_line};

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
    /// For a comment on a line of its own, that comment.
    pub name: &'a str,
    /// With the comment that follows them, if there is no block.
    pub parameters: &'a str,
    /// Whole lines, without the margin that rendering added.
    pub block: String,
}

impl Plugin<'_> {
    pub fn is_comment(&self) -> bool {
        self.name.starts_with('#')
    }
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
        (*last, port) = match last.strip_suffix('{') {
            Some(portless) => (portless, ""),
            None => last.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((last, implied)),
        };
        let (mut plugins, mut end) = (Vec::new(), next_line(text, keys[keys.len() - 1].span().end));
        for words in server.directives.iter().map(|words| &tree.words[words.clone()]) {
            plugins.extend(comments(text, end..words[0].span().start));
            plugins.push(plugin(text, words));
            end = next_line(text, words[words.len() - 1].span().end);
        }
        plugins.extend(comments(text, end..server.close.map_or(end, |close| tree.words[close].span().start)));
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
            for plugin in server.plugins.iter().filter(|plugin| !plugin.is_comment()) {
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
    let rest_of_line = &text[last.span().end..next_line(text, last.span().end)];
    let comment = if rest_of_line.trim_ascii_start().starts_with('#') { rest_of_line } else { "" };
    let end = open.map_or(last.span().end + comment.len(), |open| words[open - 1].span().end);
    let parameters = text[words[0].span().end..end].trim_ascii();
    let block = open.map(|open| dedent(text, words[open].span().end..last.span().start));
    Plugin { start: words[0].span().start, name: &text[words[0].span()], parameters, block: block.unwrap_or_default() }
}

/// The comments between two plugins.
fn comments(text: &str, between: Range<usize>) -> impl Iterator<Item = Plugin<'_>> {
    let lines =
        lines(text.get(between.clone()).unwrap_or_default()).filter(|(_, line)| line.trim_ascii().starts_with('#'));
    lines.map(move |(offset, line)| {
        let start = between.start + offset + indentation(line);
        Plugin { start, name: line.trim_ascii(), parameters: "", block: String::new() }
    })
}

fn dedent(text: &str, inside: Range<usize>) -> String {
    let inside = text[inside].trim_ascii_end().trim_start_matches(' ');
    let mut block = String::new();
    for (_, line) in lines(inside.strip_prefix('\n').unwrap_or(inside)) {
        block.push_str(&line[indentation(line).min(BLOCK_MARGIN.len())..]);
    }
    if block.is_empty() { block } else { block + "\n" }
}
