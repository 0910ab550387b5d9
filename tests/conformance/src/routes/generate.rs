//! Makes random Corefiles for a release, each with queries to ask it: lays out the snippet and the server blocks.

use corefile_migrate::Release;
use fastrand::Rng;

use super::marks::LINE;
use super::names::{DOMAINS, Mentions, REVERSE_ZONES, ROOT, Zone, chance, pick};
use super::plugins::{Directive, Plugin, Writer};
use super::recording::Query;

const PORT: u16 = 1053;
const OTHER_PORT: u16 = 1054;
const SNIPPET: &str = "common";

pub struct Sample {
    pub corefile: String,
    pub queries: Vec<Query>,
}

/// An endless series, which is the same for the same `id`. Most of its files start on `release`.
pub fn samples(id: &str, release: Release) -> impl Iterator<Item = Sample> + use<> {
    let mut rng = Rng::with_seed(fnv_hash(id));
    std::iter::repeat_with(move || sample(&mut rng, release))
}

struct Block {
    zones: Vec<Zone>,
    port: u16,
    has_view: bool,
}

fn sample(rng: &mut Rng, release: Release) -> Sample {
    let mut mentions = Mentions::default();
    let mut writer = Writer { rng, release, mentions: &mut mentions, scope: vec![ROOT] };
    let mut lines = Vec::new();

    let mut in_snippet = Vec::new();
    if chance(writer.rng, 30) {
        in_snippet = writer.choose_plugins();
        in_snippet.truncate(2);
        let directives = in_snippet.iter().map(|&plugin| writer.directive(plugin)).collect();
        push_block(&mut lines, &format!("({SNIPPET})"), directives);
    }
    for block in blocks(&mut writer) {
        let keys: Vec<_> = block.zones.iter().map(|zone| format!("{}:{}", zone.written, block.port)).collect();
        push_block(&mut lines, &keys.join(" "), directives(&mut writer, &block, &in_snippet));
    }

    let corefile = lines.join("\n") + "\n";
    Sample { queries: mentions.queries(rng, &corefile), corefile }
}

/// One to four blocks. Two share a zone and a port only if one of them has a view.
fn blocks(writer: &mut Writer) -> Vec<Block> {
    let has_views = writer.is_since("1.10.0");
    let rng = &mut *writer.rng;
    let count = pick(rng, &[1, 1, 2, 2, 2, 3, 3, 4]);
    let ports: &[u16] = if chance(rng, 25) { &[PORT, OTHER_PORT] } else { &[PORT] };
    let mut blocks: Vec<Block> = Vec::new();
    while blocks.len() < count {
        if has_views && !blocks.is_empty() && chance(rng, 35) {
            let index = rng.usize(..blocks.len());
            let twin = Block { zones: blocks[index].zones.clone(), port: blocks[index].port, has_view: true };
            blocks.insert(if chance(rng, 85) { index } else { index + 1 }, twin);
            continue;
        }
        let zones = if blocks.is_empty() && chance(rng, 75) { vec![ROOT] } else { keys(rng) };
        let port = pick(rng, ports);
        let is_taken = |other: &Block| other.port == port && other.zones.iter().any(|zone| zones.contains(zone));
        if !blocks.iter().any(is_taken) {
            let block = Block { zones, port, has_view: has_views && chance(rng, 12) };
            blocks.insert(rng.usize(..=blocks.len()), block);
        }
    }
    blocks
}

fn keys(rng: &mut Rng) -> Vec<Zone> {
    let count = pick(rng, &[1, 1, 2]);
    let key = |_| match rng.u8(..100) {
        0..8 => ROOT,
        8..30 => pick(rng, &REVERSE_ZONES),
        _ => pick(rng, &DOMAINS),
    };
    let mut zones: Vec<_> = (0..count).map(key).collect();
    zones.dedup();
    zones
}

/// In random order, since the order that they run in is not the written one.
fn directives(writer: &mut Writer, block: &Block, in_snippet: &[Plugin]) -> Vec<Directive> {
    writer.scope.clone_from(&block.zones);
    writer.mentions.zones.extend(&block.zones);
    writer.mentions.keys.extend(block.zones.iter().map(|&zone| (zone, block.port)));

    let mut plugins = writer.choose_plugins();
    let mut directives = Vec::new();
    if !in_snippet.is_empty() && chance(writer.rng, 70) {
        plugins.retain(|plugin| !in_snippet.contains(plugin) || writer.may_repeat(*plugin));
        directives.push(Directive::new(format!("import {SNIPPET}")));
    }
    if block.has_view {
        directives.push(writer.view());
    }
    directives.extend(plugins.into_iter().map(|plugin| writer.directive(plugin)));
    writer.rng.shuffle(&mut directives);
    directives
}

fn push_block(lines: &mut Vec<String>, keys: &str, directives: Vec<Directive>) {
    lines.push(format!("{keys} {{"));
    for directive in directives {
        let number = (lines.len() + 1).to_string();
        lines.extend(directive.lines().iter().map(|line| format!("  {}", line.replace(LINE, &number))));
    }
    lines.push("}".into());
}

/// The standard library's hasher may change between releases of Rust.
fn fnv_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
