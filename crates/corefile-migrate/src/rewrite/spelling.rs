//! Writes out what older releases cannot read in its newer, shorter spelling.

use corefile_syntax::{Edit, quote};

use super::context::{Context, Site};
use super::layout::Layout;
use super::repair::{Reason, Repair};
use crate::catalog::{Grade, facts, split_host_port};
use crate::model::Directive;

/// The copies grow with the names times the block. A longer `log` stays, as an error.
const MAX_LOG_NAMES: usize = 64;

pub fn write_out<'a>(cx: &Context<'_, 'a>, &Site { plugin, directive, .. }: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    let (statement, option, rewrite): (_, _, fn(Layout, &Directive) -> _) = match plugin.name {
        "forward" => (&facts::SERVER_NAME_UNAVAILABLE, None, server_name),
        "log" => (&facts::LOG_NAMES_UNAVAILABLE, None, log_names),
        "rewrite" => (&facts::TTL_RANGE_UNAVAILABLE, Some("ttl"), ttl_range),
        _ => return Vec::new(),
    };
    if !cx.enters(statement) || directive.has_imports() {
        return Vec::new();
    }
    let Some(edits) = rewrite(cx.layout(directive.name()), directive) else { return Vec::new() };
    vec![Repair::new(directive.name(), Reason::of(statement).about(plugin.name, option), Grade::Safe, edits)]
}

/// `tls://IP%NAME` becomes `tls_servername NAME`, if every TLS upstream has the same name.
fn server_name(layout: Layout, directive: &Directive) -> Option<Vec<Edit>> {
    let (mut names, mut edits) = (Vec::new(), Vec::new());
    for word in directive.args() {
        let Some(endpoint) = word.value.strip_prefix("tls://") else { continue };
        let (address, rest) = word.value.split_once('%')?;
        let (name, tail) = rest.split_at(rest.find([':', ']']).unwrap_or(rest.len()));
        // Brackets without a port are newer still.
        let port = if address.contains('[') && split_host_port(endpoint).is_none() { ":853" } else { "" };
        edits.extend(layout.replace(std::slice::from_ref(word), &[[address, tail, port].concat()]));
        names.push(name);
    }
    let name = *names.first()?;
    if name.is_empty() || names.iter().any(|&other| other != name) {
        return None;
    }
    edits.extend(layout.add_options(directive, &[format!("tls_servername {}", quote(name))])?);
    Some(edits)
}

/// One `log` for each name, each with the format and the block.
fn log_names(layout: Layout, directive: &Directive) -> Option<Vec<Edit>> {
    let args = directive.args();
    let has_format = args.last()?.value.contains('{');
    let (names, format) = args.split_at(args.len() - usize::from(has_format));
    if !(2..=MAX_LOG_NAMES).contains(&names.len()) {
        return None;
    }
    let (indent, inner) = (layout.indent(directive.name())?, layout.inner_indent(directive));
    let format: String = format.iter().flat_map(|word| [" ", layout.written(word)]).collect();
    let mut lines = Vec::new();
    for name in &names[1..] {
        let head = format!("{indent}log {}{format}", layout.written(name));
        if directive.options.is_empty() {
            lines.push(head);
            continue;
        }
        lines.push(head + " {");
        lines.extend(directive.options.iter().map(|line| format!("{inner}{}", layout.joined(line))));
        lines.push(format!("{indent}}}"));
    }
    let mut edits = layout.replace(names, &[layout.written(&names[0])]);
    edits.push(layout.insert_after(directive.last_word(), "", &lines));
    Some(edits)
}

/// `N-N` is `N`. No other range has an older form.
fn ttl_range(layout: Layout, directive: &Directive) -> Option<Vec<Edit>> {
    if !directive.args().iter().take(2).any(|word| word.value.eq_ignore_ascii_case("ttl")) {
        return None;
    }
    let last = directive.args().last()?;
    let (low, high) = last.value.split_once('-')?;
    (low == high && low.parse::<u32>().is_ok()).then(|| layout.replace(std::slice::from_ref(last), &[low]))
}
