//! Keeps a CodeMirror editor in step with the state. Yew never draws inside it.

use std::cell::RefCell;
use std::rc::Rc;

use corefile_migrate::Finding;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::app::App;
use super::same::Same;
use crate::host::{self, to_js};
use crate::state::{Action, Pane};
use crate::text::clip;
use crate::text::offsets::Utf16;

/// The list has them all; the editor underlines the most pressing.
const MAX_MARKS: usize = 500;

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub app: App,
    /// Makes it a plain viewer of this text, in place of the editor of the user's own.
    #[prop_or_default]
    pub output: Option<Rc<str>>,
}

struct Mounted {
    editor: host::Editor,
    /// The text that the editor is known to hold.
    held: Rc<RefCell<Rc<str>>>,
    _notify: Closure<dyn Fn(String, String)>,
}

#[component]
pub fn Editor(EditorProps { app, output }: &EditorProps) -> Html {
    let parent = use_node_ref();
    let mounted = use_mut_ref(|| None::<Mounted>);
    let is_input = output.is_none();
    let text = output.clone().unwrap_or_else(|| app.state.work.text.clone());

    use_effect_with((Same(app.state.outcome.clone()), Same(text)), {
        let (app, parent, mounted) = (app.clone(), parent.clone(), mounted.clone());
        move |(_, Same(text))| {
            let Some(parent) = parent.cast::<Element>() else { return };
            let mut mounted = mounted.borrow_mut();
            let Mounted { editor, held, .. } = mounted.get_or_insert_with(|| Mounted::new(&app, &parent, is_input));
            if !Rc::ptr_eq(&held.replace(text.clone()), text) {
                editor.set_text(text);
            }
            if is_input {
                editor.set_marks(&marks(text, app.state.report().map_or(&[], |report| &report.findings)));
            }
        }
    });
    use_effect_with(app.focus_key().filter(|_| is_input), {
        let (app, mounted) = (app.clone(), mounted.clone());
        move |focus| {
            let Some(Same(focus)) = focus.as_ref().filter(|focus| focus.0.show_in != Pane::Stay) else { return };
            let finding = app.state.analysis().and_then(|analysis| analysis.finding(&focus.id));
            if let (Some(span), Some(mounted)) = (finding.and_then(span_in_editor), &*mounted.borrow()) {
                let mut utf16 = Utf16::new(&app.state.work.text);
                mounted.editor.reveal(utf16.at(span.start), utf16.at(span.end), focus.show_in == Pane::Editor);
            }
        }
    });
    use_effect_with((), move |()| move || drop(mounted.take()));
    html! { <div class="editor" ref={parent} /> }
}

impl Mounted {
    fn new(app: &App, parent: &Element, is_input: bool) -> Self {
        let held = Rc::new(RefCell::new(Rc::<str>::from("")));
        let notify = Closure::<dyn Fn(String, String)>::new({
            let (held, dispatch) = (held.clone(), app.dispatch.clone());
            move |event: String, value: String| {
                dispatch.emit(match event.as_str() {
                    "edit" => {
                        held.replace(value.into());
                        Action::Edit(held.borrow().clone())
                    }
                    "cursor" => Action::Focus(value, Pane::Stay),
                    "finding" => Action::Focus(value, Pane::Findings),
                    _ => Action::Typing,
                });
            }
        });
        let label = if is_input { "Your Corefile" } else { "Migrated file" };
        let editor = app.host().create_editor(parent, label, !is_input || app.host().readonly(), notify.as_ref());
        Self { editor, held, _notify: notify }
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}

fn span_in_editor(finding: &Finding) -> Option<std::ops::Range<usize>> {
    finding.span.clone().filter(|_| finding.file.is_none())
}

/// `[from, to, severity, id, message]` for each finding that has a place.
fn marks(text: &str, findings: &[Finding]) -> JsValue {
    let mut utf16 = Utf16::new(text);
    let placed = findings
        .iter()
        .filter(|finding| !finding.folded)
        .filter_map(|finding| Some((finding, span_in_editor(finding)?)));
    let mark = |(finding, span): (&Finding, std::ops::Range<usize>)| {
        // A whole block underlined would hide the marks inside it.
        let first_line = text.get(span.clone()).and_then(|marked| clip(marked, 200).lines().next()).unwrap_or_default();
        let (from, to) = (utf16.at(span.start), utf16.at(span.start + first_line.len()));
        to_js(&(from, to, finding.severity, &finding.id, clip(&finding.message, 1000)))
    };
    placed.take(MAX_MARKS).map(mark).collect::<js_sys::Array>().into()
}
