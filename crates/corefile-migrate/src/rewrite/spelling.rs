//! Writes out what older releases cannot read in its newer, shorter spelling.

use super::{Proposal, Repairs};
use crate::catalog::{spans, split_host_port};
use crate::engine::Stanza;
use crate::report::Grade;

/// Says whether it edited the stanza.
pub fn repair(repairs: &mut Repairs, stanza: &Stanza) -> bool {
    let (span, rewrite): (_, fn(&mut Repairs, &Stanza) -> Option<bool>) = match &*stanza.name().value {
        "forward" => (&spans::SERVER_NAME_UNAVAILABLE, server_name),
        "log" => (&spans::LOG_NAMES_UNAVAILABLE, log_names),
        "rewrite" => (&spans::TTL_RANGE_UNAVAILABLE, ttl_range),
        _ => return false,
    };
    let crosses = span.releases.contains(repairs.to) && repairs.from.is_some_and(|from| !span.releases.contains(from));
    crosses
        && stanza.expanded.is_empty()
        && (rewrite(repairs, stanza) == Some(true) || repairs.edited_this_round(stanza.name()))
}

/// `tls://IP%NAME` becomes `tls_servername NAME`, if every TLS upstream has the same name.
fn server_name(repairs: &mut Repairs, stanza: &Stanza) -> Option<bool> {
    let (layout, mut names, mut edits) = (repairs.layout(stanza.name()), Vec::new(), Vec::new());
    for word in stanza.args().iter().filter(|word| word.value.starts_with("tls://")) {
        let (address, rest) = word.value.split_once('%')?;
        let (name, tail) = rest.split_at(rest.find([':', ']']).unwrap_or(rest.len()));
        // Brackets without a port are newer still.
        let port = if address.contains('[') && split_host_port(&word.value[6..]).is_none() { ":853" } else { "" };
        edits.extend(layout.replace(std::slice::from_ref(word), &[[address, tail, port].concat()]));
        names.push(name);
    }
    let name = names.first().filter(|first| !first.is_empty() && names.iter().all(|name| name == *first))?;
    edits.extend(layout.add_options(stanza, &[format!("tls_servername {}", corefile_syntax::quote(name))])?);
    let proposal = Proposal::of_span(&spans::SERVER_NAME_UNAVAILABLE, Grade::Safe).about("forward", None);
    Some(repairs.offer(stanza.name(), proposal, edits))
}

/// One `log` for each name, each with the format and the block.
fn log_names(repairs: &mut Repairs, stanza: &Stanza) -> Option<bool> {
    /// The copies grow with the names times the block.
    const MAX_NAMES: usize = 64;
    let args = stanza.args();
    let (names, format) = args.split_at(args.len() - usize::from(args.last()?.value.contains('{')));
    let (first, others) = names.split_first().filter(|(_, others)| (1..MAX_NAMES).contains(&others.len()))?;
    let layout = repairs.layout(stanza.name());
    let (indent, inner) = (layout.indent(stanza.name())?, layout.inner_indent(stanza));
    let format: String = format.iter().flat_map(|word| [" ", layout.written(word)]).collect();
    let mut lines = Vec::new();
    for name in others {
        let open = if stanza.options.is_empty() { "" } else { " {" };
        lines.push(format!("{indent}log {}{format}{open}", layout.written(name)));
        lines.extend(stanza.options.iter().map(|line| [&inner, &*layout.joined(line)].concat()));
        lines.extend((!open.is_empty()).then(|| [indent, "}"].concat()));
    }
    let mut edits = layout.replace(names, &[layout.written(first)]);
    edits.push(layout.insert_after(stanza.words.last()?, "", &lines));
    let proposal = Proposal::of_span(&spans::LOG_NAMES_UNAVAILABLE, Grade::Safe).about("log", None);
    Some(repairs.offer(stanza.name(), proposal, edits))
}

/// `N-N` is `N`. No other range has an older form.
fn ttl_range(repairs: &mut Repairs, stanza: &Stanza) -> Option<bool> {
    let last = stanza
        .args()
        .last()
        .filter(|_| stanza.args().iter().take(2).any(|word| word.value.eq_ignore_ascii_case("ttl")))?;
    let (ttl, _) = last.value.split_once('-').filter(|(low, high)| low == high && low.parse::<u32>().is_ok())?;
    let edits = repairs.layout(last).replace(std::slice::from_ref(last), &[ttl]);
    let proposal = Proposal::of_span(&spans::TTL_RANGE_UNAVAILABLE, Grade::Safe).about("rewrite", Some("ttl"));
    Some(repairs.offer(stanza.name(), proposal, edits))
}
