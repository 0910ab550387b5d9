//! Renders the values as the chart's template does.

use std::ops::Range;

use crate::document::limit::MAX_INPUT_BYTES;
use crate::document::map::Derived;
use crate::document::text::{is_blank, lines};
use crate::document::yaml::{Node, scalar};

/// The indentation of a `configBlock`'s lines in the rendered Corefile.
pub const BLOCK_MARGIN: &str = "        ";

pub struct Rendered {
    pub corefile: Derived,
    pub servers: Vec<RenderedServer>,
}

/// The bytes of a server and of each of its plugins.
pub struct RenderedServer {
    pub span: Range<usize>,
    pub plugins: Vec<Range<usize>>,
}

/// Other charts have `servers` too, but not with `plugins`.
pub fn is_values(mapping: Node) -> bool {
    mapping.get("servers").items().any(|server| server.get("plugins").is_sequence())
}

fn has_port(server: Node) -> bool {
    !matches!(server.get("port").text(), "" | "0" | "false")
}

/// The chart writes the space before the brace together with the port.
pub fn brace_sticks(server: Node) -> bool {
    let ends_in_space = |zone: Node| scalar::read(zone.get("zone")).text.ends_with(' ');
    !has_port(server) && !server.get("zones").items().last().is_some_and(ends_in_space)
}

/// Aliases can make the Corefile far larger than the values, so this stops once it is past the limit.
pub fn render(values: Node) -> Rendered {
    let mut out = Derived::at(values.span().start);
    for (name, config) in values.get("extraConfig").entries() {
        // The chart gives these no `configBlock`.
        head(&mut out, name, config);
        end_line(&mut out);
    }
    let mut servers = Vec::new();
    for server in values.get("servers").items() {
        let (start, here) = (out.text.len(), server.span().start);
        for (index, zone) in server.get("zones").items().enumerate() {
            glue(&mut out, if index == 0 { "" } else { " " }, here);
            value(&mut out, "", zone.get("scheme"));
            if !value(&mut out, "", zone.get("zone")) {
                glue(&mut out, ".", here);
            }
        }
        if out.text.len() == start {
            glue(&mut out, ".", here);
        }
        if has_port(server) {
            value(&mut out, ":", server.get("port"));
        }
        glue(&mut out, if brace_sticks(server) { "{\n" } else { " {\n" }, here);
        let mut plugins = Vec::new();
        for plugin in server.get("plugins").items() {
            glue(&mut out, "    ", plugin.span().start);
            let start = out.text.len();
            directive(&mut out, plugin.get("name"), plugin);
            plugins.push(start..out.text.len());
        }
        glue(&mut out, "}\n", server.span().end);
        servers.push(RenderedServer { span: start..out.text.len(), plugins });
    }
    Rendered { corefile: out, servers }
}

fn directive(out: &mut Derived, name: Node, config: Node) {
    head(out, name, config);
    let block = read(out, config.get("configBlock"));
    if !is_blank(&block.text) {
        glue(out, " {\n", block.map.start(0));
        for (offset, line) in lines(&block.text) {
            glue(out, if is_blank(line) { "" } else { BLOCK_MARGIN }, block.map.start(offset));
            out.append(&block, offset..offset + line.len());
        }
        glue(out, if block.text.ends_with('\n') { "    }" } else { "\n    }" }, out.map.end(out.text.len()));
    }
    end_line(out);
}

fn head(out: &mut Derived, name: Node, config: Node) {
    value(out, "", name);
    value(out, " ", config.get("parameters"));
}

fn end_line(out: &mut Derived) {
    glue(out, "\n", out.map.end(out.text.len()));
}

/// Adds a scalar after `before`, if it has any text.
fn value(out: &mut Derived, before: &str, node: Node) -> bool {
    let value = read(out, node);
    let length = value.text.trim_ascii_end().len();
    if length > 0 {
        glue(out, before, value.map.start(0));
        out.append(&value, 0..length);
    }
    length > 0
}

fn read(out: &Derived, node: Node) -> Derived {
    if out.text.len() > MAX_INPUT_BYTES { Derived::default() } else { scalar::read(node) }
}

/// Adds text that the chart's template supplies.
fn glue(out: &mut Derived, text: &str, near: usize) {
    out.put(text, near..near);
}
