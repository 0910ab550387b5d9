//! Writes the server blocks of a split, each with the plugins that saw its queries before.

use std::ops::Range;

use corefile_syntax::{Edit, Word};

use super::layout::Layout;
use super::repair::{IMPORTED, MAX_COPIED_BYTES};
use crate::catalog::Split;
use crate::model::{Directive, Key, ServerBlock, Zone};
use crate::release::Release;

/// A message names no more plugins than this.
const MAX_NAMED: usize = 32;

pub struct NewBlocks<'s, 'a> {
    layout: Layout<'a>,
    server: &'s ServerBlock<'a>,
    target: Release,
    /// The old block's `}`, after which they go.
    close: &'a Word<'a>,
    /// The new text, each piece with the word that it stands for.
    pieces: Vec<(String, &'a Word<'a>)>,
    bytes: usize,
    pub copied: Vec<&'a str>,
    /// Plugins that may answer differently once the block is chosen by the zone.
    pub doubtful: Vec<&'a str>,
}

enum Copying {
    Left,
    Copied,
    Doubtful,
}

impl<'s, 'a> NewBlocks<'s, 'a> {
    pub fn new(layout: Layout<'a>, server: &'s ServerBlock<'a>, close: &'a Word<'a>, target: Release) -> Self {
        Self { layout, server, target, close, pieces: Vec::new(), bytes: 0, copied: Vec::new(), doubtful: Vec::new() }
    }

    /// Adds a block for `zone`, with the schemes and ports of `keys`, and with `route` as its upstream line.
    pub fn add(&mut self, zone: &Zone, keys: &[Key], route: &Directive<'a>) -> Result<(), &'static str> {
        let (layout, newline) = (self.layout, self.layout.newline(self.close));
        let indent = layout.indent(&self.server.key_words[0]).unwrap_or("");
        let keys: String = keys.iter().flat_map(|key| [key.prefix, &zone.0, key.suffix, " "]).collect();
        self.pieces.push((format!("{newline}{indent}{keys}{{{newline}"), route.name()));
        let import = |directive: &Directive<'a>| directive.import.map(<[_]>::as_ptr);
        // What one import brings is copied as that one line, or not at all.
        for group in self.server.directives.chunk_by(|a, b| a.import.is_some() && import(a) == import(b)) {
            let is_wanted =
                |directive: &&Directive<'a>| std::ptr::eq(*directive, route) || self.copies(directive, zone, route);
            match group.iter().filter(is_wanted).count() {
                0 => continue,
                wanted if wanted < group.len() => return Err(IMPORTED),
                _ => {}
            }
            let words = group[0].import.unwrap_or(group[0].words);
            let mut lines = self.own_lines(words)?;
            // The comments above a line go with it when it moves, but are not copied.
            if !std::ptr::eq(&group[0], route) {
                lines.start = words[0].span().start - layout.indent(&words[0]).map_or(0, str::len);
            }
            self.bytes += lines.len();
            if self.bytes > MAX_COPIED_BYTES {
                return Err(
                    "This block is too large to copy for each zone. Give each line its own server block by hand.",
                );
            }
            self.pieces.push((layout.text[lines].into(), &words[0]));
        }
        self.pieces.push((format!("{indent}}}{newline}"), route.name()));
        Ok(())
    }

    /// The edits that put the blocks after the old one.
    pub fn insertions(&mut self) -> Result<Vec<(Edit, &'a Word<'a>)>, &'static str> {
        let end = self.layout.next_line(self.close).ok_or("Put the block's `}` on a line of its own first.")?;
        // A text without a final line end stays so.
        if let [(first, _), .., (last, _)] = &mut self.pieces[..]
            && !self.layout.text[..end].ends_with('\n')
        {
            let newline = self.layout.newline(self.close);
            first.insert_str(0, newline);
            last.truncate(last.len() - newline.len());
        }
        Ok(self.pieces.drain(..).map(|(text, word)| (Edit::insert(end, text), word)).collect())
    }

    pub fn own_lines(&self, words: &[Word]) -> Result<Range<usize>, &'static str> {
        self.layout.whole_lines(words).ok_or("Put each plugin of the block on a line of its own first.")
    }

    /// Whether `directive` goes into the block for `zone`, which is noted for the message.
    fn copies(&mut self, directive: &Directive<'a>, zone: &Zone, route: &Directive) -> bool {
        let name = &*directive.name().value;
        let note = |names: &mut Vec<&'a str>| {
            if names.len() < MAX_NAMED && !names.contains(&name) {
                names.push(name);
            }
        };
        match self.copying(directive, zone, route) {
            Copying::Left => return false,
            Copying::Copied => {}
            Copying::Doubtful => note(&mut self.doubtful),
        }
        note(&mut self.copied);
        true
    }

    fn copying(&self, directive: &Directive, zone: &Zone, route: &Directive) -> Copying {
        // A plugin that the target lacks is left for the user to deal with, in one place.
        let is_lacking = directive.plugin.is_some_and(|plugin| !plugin.releases.contains(self.target));
        if directive.name().value == route.name().value || is_lacking {
            return Copying::Left;
        }
        let overlaps = |other: &Zone| other.holds(zone) || zone.holds(other);
        match directive.plugin.map(|plugin| plugin.split) {
            None | Some(Split::Elsewhere) => Copying::Doubtful,
            Some(Split::Left) => Copying::Left,
            Some(Split::Copied) if directive.name().is("rewrite") && may_move_names(directive, overlaps) => {
                Copying::Doubtful
            }
            Some(Split::Copied) => Copying::Copied,
            Some(Split::ZonesFirst | Split::ZonesAfterFile) => match self.server.zones_of(directive) {
                Some(zones) if !zones.iter().any(overlaps) => Copying::Left,
                _ => Copying::Doubtful,
            },
        }
    }
}

/// Whether a rewrite may turn a name outside the zone into one inside it, or the reverse.
fn may_move_names(directive: &Directive, overlaps: impl Fn(&Zone) -> bool) -> bool {
    let words = directive.words[1..].iter().map(|word| word.value.to_ascii_lowercase());
    let words: Vec<String> = words.filter(|word| !["{", "stop", "continue"].contains(&word.as_str())).take(4).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["name", "prefix" | "substring" | "regex", ..] => true,
        ["name", "exact" | "suffix", from, to] | ["name", from, to, ..] => {
            [from, to].iter().any(|name| Zone::new(name.trim_start_matches('.')).is_none_or(|zone| overlaps(&zone)))
        }
        _ => false,
    }
}
