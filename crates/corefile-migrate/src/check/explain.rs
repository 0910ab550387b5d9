//! Turns a problem into the finding that the user reads: what happens, since when, and what to do.

use std::borrow::Cow;

use corefile_syntax::Word;

use super::{Cause, Effect, Problem};
use crate::catalog::{Kind, PLUGINS, Pattern, Plugin};
use crate::release::{Release, Releases};
use crate::report::Finding;

impl Problem<'_> {
    pub fn explain(&self, on: Release, from: Option<Release>) -> Finding {
        let option = self.plugin.filter(|plugin| !self.head.is(plugin.name) && !matches!(self.cause, Cause::Leftover));
        let option = option.map(|plugin| {
            plugin.option(&self.head.value).map_or_else(|| shown(self.head).into(), |known| known.name.into())
        });
        // The releases that differ from `on`, where the catalog knows them all.
        let mut others = !self.releases;
        let (code, message) = match (&self.cause, self.plugin) {
            (Cause::Said { code, message, .. }, _) => (*code, message.clone()),
            (Cause::Foreign, _) | (_, None) => self.foreign(),
            (Cause::Absent, Some(plugin)) => {
                let (removed, fact) = absence(&format!("`{}`", plugin.name), plugin.releases, on);
                (
                    if removed { "plugin-removed" } else { "plugin-unavailable" },
                    format!("{fact} {}", plugin.note).into(),
                )
            }
            (Cause::Option, Some(plugin)) => self.option(plugin, on, &mut others),
            (Cause::Arguments { pattern, words }, Some(plugin)) => {
                others = pattern.read(words.iter().map(|word| &*word.value)).whole;
                ("invalid-arguments", self.arguments(pattern, words, on, others & self.homes(plugin)).into())
            }
            (Cause::Repeated, Some(plugin)) if self.effect == Effect::Misread => {
                others = plugin.first_only;
                (
                    "repeat-ignored",
                    format!("{on} reads only the first `{}` of a server block, and ignores this one.", plugin.name)
                        .into(),
                )
            }
            (Cause::Repeated, Some(plugin)) => {
                others = plugin.once;
                let when = if plugin.once == plugin.releases { String::new() } else { format!(" on {}", plugin.once) };
                (
                    "plugin-repeated",
                    format!(
                        "`{}` may be used only once in a server block{when}. Merge the uses, or delete one.",
                        plugin.name
                    )
                    .into(),
                )
            }
            (Cause::Leftover, Some(plugin)) => self.leftover(plugin, on),
        };
        let present = self.plugin.filter(|plugin| plugin.releases.contains(on));
        let release = present.map_or(others, |plugin| plugin.since_arrival(others)).change_near(on, from);
        let evidence = if let Cause::Said { evidence, .. } = self.cause {
            evidence
        } else {
            self.plugin.map(|plugin| &plugin.evidence)
        };
        let foreign = matches!(self.cause, Cause::Foreign).then(|| shown(self.at).into());
        Finding {
            plugin: self.plugin.map(|plugin| plugin.name.into()).or(foreign),
            link: evidence.and_then(|evidence| evidence.link(release, option.as_deref())),
            option,
            release,
            ..Finding::unplaced(code, self.severity(), message)
        }
    }

    /// The releases that have the plugin or option whose arguments these are.
    fn homes(&self, plugin: &Plugin) -> Releases {
        plugin
            .option(&self.at.value)
            .filter(|_| !self.head.is(plugin.name))
            .map_or(plugin.releases, |option| option.releases)
    }

    fn foreign(&self) -> (&'static str, Cow<'static, str>) {
        let name = shown(self.at);
        let hint = match PLUGINS.iter().find(|plugin| plugin.option(&name).is_some()) {
            _ if name.ends_with('{') => " Put a space before the `{`.".into(),
            _ if name == "{" => " A `{` must follow a zone or a plugin on the same line.".into(),
            Some(_) => " As an option it belongs between the braces of its plugin.".into(),
            None => suggestion(&name, PLUGINS.iter().map(|plugin| plugin.name)),
        };
        match self.effect {
            Effect::Unknown => {
                let fate = "It was not checked. The server starts only if its image is built with it: an official image is not.";
                ("external-plugin", format!("`{name}` is not a stock plugin. {fate}{hint}").into())
            }
            _ => (
                "unknown-plugin",
                format!("No stock release has a plugin `{name}`, so the server stops here.{hint}").into(),
            ),
        }
    }

    fn option(&self, plugin: &Plugin, on: Release, others: &mut Releases) -> (&'static str, Cow<'static, str>) {
        let (name, word) = (plugin.name, shown(self.at));
        let ignored = self.effect == Effect::Misread;
        if let Some(option) = plugin.option(&word) {
            *others = option.releases;
            let (removed, fact) = absence(&format!("`{word}` in `{name}`"), option.releases, on);
            let (code, fate) = match (ignored, removed) {
                (true, _) => ("option-ignored", format!(" {on} ignores it.")),
                (_, true) => ("option-removed", String::new()),
                (_, false) => ("option-unavailable", String::new()),
            };
            return (code, format!("{fact}{fate} {}", option.note).into());
        }
        let is_plugin = crate::catalog::plugin(&word).is_some();
        let message = if self.at.span() != self.head.span() {
            *others = plugin.option(&self.head.value).map_or(*others, |option| option.args.stops_at_once());
            format!(
                "`{word}` is more than `{}` reads on {on}, so it is taken for an option of `{name}`. Delete it.",
                shown(self.head)
            )
        } else if let Some(end) = plugin.entries_end_at.filter(|_| !ignored && !is_plugin) {
            format!("`{name}` takes no entry after `{end}`. Move `{end}` to the end of the block.")
        } else if plugin.entry.is_some() && !is_plugin {
            format!(
                "This line is neither an option of `{name}` nor a whole entry.{}",
                suggestion(&word, plugin.options.iter().map(|option| option.name))
            )
        } else if plugin.options.is_empty() {
            format!("`{name}` takes no options. Delete the block.")
        } else {
            *others = plugin.unknown_ignored;
            let names = plugin.options.iter().filter(|option| option.releases.contains(on)).map(|option| option.name);
            let hint = match (suggestion(&word, names), is_plugin) {
                (_, true) => " It is a plugin: is a `}` missing above?".into(),
                (hint, _) if hint.is_empty() => " Delete or correct the line.".into(),
                (hint, _) => hint,
            };
            format!("`{name}` has no option `{word}`.{hint}")
        };
        if ignored {
            ("option-ignored", format!("{message} {on} ignores it silently.").into())
        } else {
            ("unknown-option", message.into())
        }
    }

    fn arguments(&self, pattern: &Pattern, words: &[&Word], on: Release, accepted: Releases) -> String {
        let name = shown(self.at);
        let (right, kinds) = pattern.first_fault(words.iter().map(|word| &*word.value), on);
        let mut expected: Vec<String> = Vec::new();
        // A list's name also stands for the record types and response codes that only some releases have.
        let has_list = kinds.iter().any(|kind| matches!(kind, Kind::Listed(..)));
        let is_member =
            |kind: &Kind| has_list && matches!(kind, Kind::Keyword(word, _) if word.starts_with(char::is_uppercase));
        for description in kinds.iter().copied().filter(|kind| !is_member(kind)).map(Kind::describe) {
            if !expected.contains(&description) {
                expected.push(description);
            }
        }
        let expected = match expected.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => String::new(),
        };
        let fault = match words.get(right).map(|word| shown(word)) {
            Some(word) if word == "}" => {
                format!("`{name}` takes the `}}` for an argument. Put the `}}` on a line of its own.")
            }
            Some(word) if word.ends_with('{') => format!("`{word}` is read as one word. Put a space before the `{{`."),
            Some(word) if expected.is_empty() => format!("`{word}` is more than `{name}` takes. Delete it."),
            Some(word) => format!("`{name}` expects {expected} where `{word}` stands."),
            None if expected.is_empty() => format!("`{name}` cannot be written this way."),
            None => format!("`{name}` needs more: it expects {expected} next."),
        };
        if accepted.is_empty() { fault } else { format!("{fault} The line as written is accepted by {accepted}.") }
    }

    fn leftover(&self, plugin: &Plugin, on: Release) -> (&'static str, Cow<'static, str>) {
        let (name, word) = (plugin.name, shown(self.at));
        let (code, fate) = match self.effect {
            Effect::Misread => ("words-ignored", "ignores"),
            Effect::Unknown => ("words-refused", "may refuse"),
            _ => ("words-refused", "refuses"),
        };
        let message = match &*word {
            "{" if plugin.options.iter().any(|option| option.releases.contains(on)) => format!(
                "{on} {fate} this block, which `{name}` does not read as options. Its `{{` must end the plugin's line, after arguments that allow a block."
            ),
            "{" => format!("`{name}` takes no block on {on}, which {fate} this one. Delete it."),
            _ => format!("`{word}` is past what `{name}` reads, and {on} {fate} it. Delete it, or check the braces."),
        };
        (code, message.into())
    }
}

/// Whether it is gone rather than still to come, and the sentence that says so.
pub fn absence(subject: &str, releases: Releases, on: Release) -> (bool, String) {
    match releases.change_near(on, None) {
        Some(change) if change <= on => (true, format!("{subject} was removed in {change}.")),
        _ => (false, format!("{subject} does not exist in {on}: it came in {}.", releases.first().unwrap_or(on))),
    }
}

/// The closest of `names` within `edits` slips of the finger. Short names allow fewer.
pub fn nearest<'n>(word: &str, names: impl Iterator<Item = &'n str>, edits: usize) -> Option<&'n str> {
    let word = word.get(..word.len().min(48))?.to_ascii_lowercase();
    let close = names.filter(|name| name.len().abs_diff(word.len()) <= edits).filter_map(|name| {
        let distance = strsim::osa_distance(name, &word);
        (distance <= edits.min(name.len().max(word.len()) / 4)).then_some((distance, name))
    });
    close.min().map(|(_, name)| name)
}

fn suggestion<'n>(word: &str, names: impl Iterator<Item = &'n str>) -> String {
    nearest(word, names, 2).map_or_else(String::new, |name| format!(" Did you mean `{name}`?"))
}

/// A word for a message, cut short if it is long.
fn shown(word: &Word) -> String {
    match word.value.char_indices().nth(80) {
        Some((cut, _)) => format!("{}…", &word.value[..cut]),
        None => word.value.to_string(),
    }
}
