//! How the page's folds, tabs and pagers stand. None of it is part of the work.

use corefile_migrate::Section;

/// Each holds a number: a page, a tab's index, or 1 for open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    ByKubernetes,
    Export,
    Share,
    KeepsSecrets,
    Trial,
    /// The diff's layout, or the whole file.
    View,
    Document,
    DiffPage,
    Page(Section),
    More(Section),
    MorePage(Section),
    OtherAdvisories,
    Assumptions,
    Image,
    Platform,
    History,
}

#[derive(Clone, Default)]
pub struct Controls(Vec<(Control, usize)>);

impl Controls {
    /// None until something has set it.
    pub fn get(&self, control: Control) -> Option<usize> {
        self.0.iter().find(|(known, _)| *known == control).map(|(_, value)| *value)
    }

    pub fn number(&self, control: Control) -> usize {
        self.get(control).unwrap_or(0)
    }

    pub fn is_on(&self, control: Control) -> bool {
        self.number(control) > 0
    }

    pub(crate) fn set(&mut self, control: Control, value: usize) {
        self.unset(control);
        self.0.push((control, value));
    }

    pub(crate) fn unset(&mut self, control: Control) {
        self.0.retain(|(known, _)| *known != control);
    }
}
