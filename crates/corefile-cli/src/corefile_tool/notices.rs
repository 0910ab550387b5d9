//! The engine's findings in the sentences of the Go tool's `deprecated`.

use std::collections::HashSet;

use corefile_migrate::{Finding, Release, Releases, Status, Topic};

const NEW_DEFAULT: &str = "added as a default";

/// In the Go tool's order: by release, then by place, with new default plugins last.
pub fn of(findings: &[Finding], from: Release) -> impl Iterator<Item = String> {
    // The Go tool speaks only of the releases after the source.
    let next = Releases::ALL.iter().find(|&release| release > from).unwrap_or(from);
    let mut notices: Vec<Notice> = findings.iter().filter_map(|finding| Notice::of(finding, next)).collect();
    let whole: HashSet<&str> =
        notices.iter().filter(|notice| notice.option.is_none()).map(|notice| notice.plugin).collect();
    notices.retain(|notice| notice.option.is_none() || !whole.contains(notice.plugin));
    notices.sort_by_key(|notice| (notice.release, notice.option.is_none() && notice.state == NEW_DEFAULT, notice.line));
    notices.into_iter().map(|notice| notice.sentence())
}

struct Notice<'a> {
    plugin: &'a str,
    option: Option<&'a str>,
    state: &'static str,
    release: Release,
    line: u32,
}

impl<'a> Notice<'a> {
    fn of(finding: &'a Finding, earliest: Release) -> Option<Self> {
        let (plugin, option) = (finding.plugin.as_deref()?, finding.option.as_deref());
        let state = state(finding)?;
        Some(Self { plugin, option, state, release: finding.release?.max(earliest), line: finding.line })
    }

    fn sentence(&self) -> String {
        let Self { plugin, state, release, .. } = self;
        match self.option {
            Some(option) => format!("Option \"{option}\" in plugin \"{plugin}\" is {state} in {release}."),
            // The only successor that the Go tool names.
            None if *plugin == "proxy" => {
                format!("Plugin \"proxy\" is {state} in {release}. It is replaced by \"forward\".")
            }
            None => format!("Plugin \"{plugin}\" is {state} in {release}."),
        }
    }
}

/// What became of the plugin or option itself. A finding about a part of it has no sentence in the Go tool's forms.
fn state(finding: &Finding) -> Option<&'static str> {
    if finding.topic == Topic::Default {
        return Some(NEW_DEFAULT);
    }
    match finding.kind.status()? {
        Status::Deprecated => Some("deprecated"),
        Status::Ignored => Some("ignored"),
        Status::Removed => Some("removed"),
        _ => None,
    }
}
