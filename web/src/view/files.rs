//! The files that are loaded, their paths, and which is the main one.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::app::App;
use super::widgets::{label, paragraph, text_button, typed, unseen};
use crate::action::{Action, Change};
use crate::work::FileIndex;

pub fn view(app: &App) -> Html {
    let work = &app.state.work;
    let lacks_imports = app.state.report().is_some_and(|report| !report.missing_imports.is_empty());
    html! {
        <>
            if !work.files.is_empty() {
                <ul class="files" aria-label="Files">
                    {row(app, None, work.name.as_deref().unwrap_or_default())}
                    for (index, file) in work.files.iter().enumerate() {
                        {row(app, Some(index), &file.name)}
                    }
                </ul>
            }
            if !app.host().readonly() && (lacks_imports || !work.files.is_empty()) {
                <div class="row foot">
                    {paragraph("", "Drop the imported files or their folder here to have them checked and migrated too.")}
                    {text_button("New file", app.sends(Change::NewFile.into()))}
                </div>
            }
        </>
    }
}

fn row(app: &App, file: FileIndex, path: &str) -> Html {
    let (name, readonly) = (if path.is_empty() { "Corefile" } else { path }, app.host().readonly());
    let read_as =
        file.and_then(|index| Some(&*app.state.analysis()?.files()[index].name)).filter(|placed| *placed != path);
    let onchange = {
        let (store, path) = (app.store.clone(), path.to_owned());
        move |event: Event| {
            let typed = typed(&event);
            // If the new path is refused, the old one stays.
            event.target_unchecked_into::<HtmlInputElement>().set_value(&path);
            store.dispatch(Change::RenameFile(file, typed).into());
        }
    };
    let action = |verb: &str, action: Action| {
        html! { <button type="button" class="link" onclick={app.sends(action)}>{verb}{unseen(name)}</button> }
    };
    html! {
        <li aria-current={(app.state.shown_file == file).then_some("true")}>
            <input type="text" aria-label={format!("Path of {name}")} spellcheck="false" placeholder="Corefile"
                disabled={readonly} value={path.to_owned()} {onchange} />
            if let Some(placed) = read_as {
                <small>{"read as "}{placed}</small>
            }
            {action(if readonly { "Show" } else { "Edit" }, Action::ShowFile(file))}
            {match file {
                None => label("neutral", "Main"),
                Some(_) if readonly => Html::default(),
                Some(index) => [action("Make main", Change::MakeMain(index).into()), action("Remove", Change::RemoveFile(index).into())].into_iter().collect(),
            }}
        </li>
    }
}
