//! Reads a Corefile in the terms of the chart's values.

use std::ops::Range;

use corefile_syntax::{Item, Word, parse};

use super::render::BLOCK_MARGIN;
use crate::catalog::{SCHEMES, plain_dns};
use crate::document::text::{indentation, is_blank, lines, next_line};

pub struct Server<'a> {
    pub start: usize,
    /// With their schemes. The chart writes the port once, after the last.
    pub zones: Vec<&'a str>,
    pub port: String,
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
    if tree.error.is_some() {
        return None;
    }
    let mut servers = Vec::new();
    for item in &tree.items {
        let Item::Server(server) = item else { continue };
        let keys = &tree.words[server.keys.clone()];
        let mut zones: Vec<&str> = keys.iter().map(|key| text[key.span()].trim_end_matches(',')).collect();
        let last = zones.last_mut()?;
        let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
        let port;
        (*last, port) = match last.strip_suffix('{') {
            Some(portless) => (portless, String::new()),
            None => match last.rsplit_once(':') {
                Some((zone, port)) if is_port(port) => (zone, port.into()),
                _ => (*last, implied_port(last).to_string()),
            },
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
    Some(servers)
}

/// The chart renders a server wrongly without a port, so a key that has none gets that of its scheme.
fn implied_port(key: &str) -> u16 {
    let written = key.split_once("://").map(|(scheme, _)| scheme);
    SCHEMES.iter().find(|scheme| Some(scheme.name) == written).unwrap_or(plain_dns()).port
}

/// Whether two Corefiles have the same servers and plugins, however they are laid out.
pub fn same_servers(a: &str, b: &str) -> bool {
    let words = |text: &str| {
        let mut words = String::new();
        for server in servers(text)? {
            words.extend([&server.zones.join(" "), ":", &server.port, "\n"]);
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
    let open = if last.is("}") { (1..words.len()).find(|&index| words[index].is("{")) } else { None };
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
