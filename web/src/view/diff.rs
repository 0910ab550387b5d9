//! The diff, with the reason under each change.

use std::ops::Range;

use yew::prelude::*;

use super::app::App;
use super::code;
use super::widgets::{flag, message, paged};
use crate::action::{Action, Pane};
use crate::analysis::{Analysis, Document};
use crate::controls::Control;
use crate::summary::count;
use crate::text::diff::Diff;
use crate::text::rows::{Layout, Row, rows};

const PAGE: usize = 100;

pub fn view(app: &App, analysis: &Analysis, document: &Document, layout: Layout) -> Html {
    let (findings, diff) = (&analysis.report.findings, &document.diff);
    let rows = rows(diff, &document.reasons, layout);
    let is_focused = |finding: usize| app.state.is_focused(&findings[finding].id);
    let focused = || rows.iter().position(|row| matches!(*row, Row::Reason { finding, .. } if is_focused(finding)));
    let page = app.state.controls.get(Control::DiffPage).unwrap_or_else(|| focused().unwrap_or(0) / PAGE);
    let (visible, pager) = paged(app, Control::DiffPage, page, rows.len(), PAGE);
    let mut words = (usize::MAX, Default::default());
    let row = |row: &Row| match *row {
        Row::Same { old, new } => lines(diff, layout, Some(old), Some(new), None),
        Row::Changed { change, old, new } => {
            if words.0 != change {
                words = (change, diff.changed_words(&diff.changes[change]));
            }
            lines(diff, layout, old, new, Some(&words.1))
        }
        Row::Folded { lines } => html! { <div class="folded">{count(lines, "unchanged line")}</div> },
        Row::Reason { finding: index, .. } => {
            let finding = &findings[index];
            html! {
                <button type="button" class="reason" aria-current={flag(is_focused(index))}
                    onclick={app.sends(Action::Focus(finding.id.clone(), Pane::Findings))}>
                    {message(&finding.message)}
                </button>
            }
        }
    };
    html! {
        <div class="paged">
            <div class="diff" role="group" aria-label="Diff" tabindex="0">
                {for rows[visible].iter().map(row)}
            </div>
            {pager}
        </div>
    }
}

/// One row. `words` is given for lines that changed.
fn lines(
    diff: &Diff,
    layout: Layout,
    old: Option<usize>,
    new: Option<usize>,
    words: Option<&[Vec<Range<usize>>; 2]>,
) -> Html {
    let number = |index: Option<usize>| index.map(|index| (index + 1).to_string());
    let half = |side: usize, index: Option<usize>| {
        let Some(index) = index else { return html! { <div class="half absent" /> } };
        let (class, sign) = match words {
            None => ("half", " "),
            Some(_) => [("half removed", "−"), ("half added", "+")][side],
        };
        let marks = words.map_or(&[][..], |words| &words[side]);
        html! {
            <div {class}>
                if layout == Layout::Unified {
                    <span class="number" data-number={number(old)} />
                }
                <span class="number" data-number={number(if layout == Layout::Unified { new } else { Some(index) })} />
                <span class="sign">{sign}</span>
                <span class="code">{code::line([&diff.old, &diff.new][side], index, marks)}</span>
            </div>
        }
    };
    match layout {
        Layout::SideBySide => html! { <div class="halves">{half(0, old)}{half(1, new)}</div> },
        Layout::Unified if new.is_some() => half(1, new),
        Layout::Unified => half(0, old),
    }
}
