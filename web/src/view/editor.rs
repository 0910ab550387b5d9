//! Keeps a CodeMirror editor in step with the state. Yew never draws inside it.

use std::cell::RefCell;
use std::rc::Rc;

use corefile_migrate::Finding;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::app::App;
use super::same::Same;
use crate::action::{Action, Change, Edit, Pane, Side};
use crate::analysis::is_applied;
use crate::host::{self, to_js};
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
    let (state, file) = (&app.state, app.state.shown_file);
    use_effect_with((Same(state.outcome.clone()), file, output.clone().map(Same)), {
        let (app, parent, mounted, output) = (app.clone(), parent.clone(), mounted.clone(), output.clone());
        move |_| {
            let Some(parent) = parent.cast::<Element>() else { return };
            let mut mounted = mounted.borrow_mut();
            let Mounted { editor, held, .. } = mounted.get_or_insert_with(|| Mounted::new(&app, &parent, is_input));
            let text = output.as_deref().unwrap_or(app.state.work.text_of(file));
            if **held.borrow() != *text {
                held.replace(text.into());
                editor.set_text(text);
            }
            let target = app.state.release(Side::To).map_or("", |release| release.version());
            editor.set_marks(&if is_input { marks(&app, text) } else { js_sys::Array::new().into() }, target);
        }
    });
    use_effect_with(app.focus_key().filter(|_| is_input), {
        let (app, mounted) = (app.clone(), mounted.clone());
        move |focus| {
            let Some(Same(focus)) = focus.as_ref().filter(|focus| focus.0.show_in != Pane::Stay) else { return };
            if let (Some(span), Some(mounted)) = (&focus.span, &*mounted.borrow()) {
                let mut utf16 = Utf16::new(app.state.work.text_of(file));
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
            let (held, store) = (held.clone(), app.store.clone());
            move |event: String, value: String| {
                let edit = |kind| {
                    held.replace(value.as_str().into());
                    Change::Edit(held.borrow().clone(), kind).into()
                };
                store.dispatch(match event.as_str() {
                    "first-edit" => edit(Edit::First),
                    "edit" => edit(Edit::Further),
                    "replace" => edit(Edit::Replace),
                    "apply" | "skip" => Change::Choose(value, event == "apply").into(),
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

/// `[from, to, severity, id, message, applied, link]` for each finding that has a place in the file that is shown.
fn marks(app: &App, text: &str) -> JsValue {
    let (marks, mut utf16) = (js_sys::Array::new(), Utf16::new(text));
    let Some(analysis) = app.state.analysis() else { return marks.into() };
    let path = app.state.shown_file.map(|index| &*analysis.files()[index].name);
    let is_marked = |finding: &&Finding| !finding.folded && finding.span.is_some() && finding.file.as_deref() == path;
    for finding in analysis.report.findings.iter().filter(is_marked).take(MAX_MARKS) {
        let span = finding.span.clone().unwrap_or_default();
        // A whole block underlined would hide the marks inside it.
        let first_line = text.get(span.clone()).and_then(|marked| clip(marked, 200).lines().next()).unwrap_or_default();
        let (from, to) = (utf16.at(span.start), utf16.at(span.start + first_line.len()));
        let applied = finding.fix.as_ref().map(|_| is_applied(finding));
        marks.push(&to_js(&(
            from,
            to,
            finding.severity,
            &finding.id,
            clip(&finding.message, 1000),
            applied,
            finding.link,
        )));
    }
    marks.into()
}
