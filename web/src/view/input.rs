//! The pane with the user's text, and the ways to fill it.

use corefile_migrate::{Form, MAX_INPUT_BYTES};
use js_sys::Uint8Array;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{FileList, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::app::{App, handler};
use super::editor::Editor;
use super::widgets::button;
use crate::examples::EXAMPLES;
use crate::state::Action;

pub fn view(app: &App) -> Html {
    let work = &app.state.work;
    let form = app.state.report().map(|report| report.form);
    let on_example = handler(&app.dispatch, |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let example = EXAMPLES.iter().find(|example| example.title == select.value());
        select.set_selected_index(0);
        example.map(Action::Load)
    });
    let on_files = {
        let dispatch = app.dispatch.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            open(input.files(), dispatch.clone());
            // Or the same file could not be opened twice.
            input.set_value("");
        }
    };
    html! {
        <section class="card input">
            <div class="bar">
                <h2>
                    {work.name.as_deref().unwrap_or("Your Corefile")}
                    if let Some(form) = form.filter(|form| !matches!(form, Form::Corefile | Form::Other)) {
                        {" "}<small>{form.label()}</small>
                    }
                </h2>
                if !app.host().embedded() {
                    <select class="button" aria-label="Load an example" onchange={on_example}>
                        <option selected=true>{"Examples"}</option>
                        for example in &EXAMPLES {
                            <option>{example.title}</option>
                        }
                    </select>
                    <label class="button">
                        {"Open"}<span class="unseen">{" files"}</span>
                        <input type="file" class="unseen" multiple=true onchange={on_files} />
                    </label>
                    {button("Clear", app.sends(Action::Clear))}
                }
            </div>
            <Editor app={app.clone()} />
            if !work.files.is_empty() {
                <ul class="files" aria-label="Further files">
                    for file in &work.files {
                        <li>
                            <code>{&file.name}</code>
                            <button type="button" class="link" aria-label={format!("Remove {}", file.name)}
                                onclick={app.sends(Action::RemoveFile(file.name.clone()))}>{"Remove"}</button>
                        </li>
                    }
                </ul>
            }
            if !app.host().readonly() && app.state.report().is_some_and(|report| !report.missing_imports.is_empty()) {
                <p class="foot">{"Drop the imported files here to have them checked and migrated too."}</p>
            }
        </section>
    }
}

/// For `dragover` and `drop`: files may be dropped anywhere on the playground.
pub fn drop_handlers(app: &App) -> (Callback<DragEvent>, Callback<DragEvent>) {
    let readonly = app.host().readonly();
    let take = move |event: DragEvent| {
        let transfer = event.data_transfer().filter(|data| !readonly && data.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        transfer.files()
    };
    let dispatch = app.dispatch.clone();
    (Callback::from(move |event| drop(take(event))), Callback::from(move |event| open(take(event), dispatch.clone())))
}

fn open(list: Option<FileList>, dispatch: Callback<Action>) {
    let files: Vec<_> = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    if !files.is_empty() {
        spawn_local(async move { dispatch.emit(read(files).await.unwrap_or_else(|why| Action::Notice(Some(why)))) });
    }
}

async fn read(files: Vec<web_sys::File>) -> Result<Action, String> {
    if files.iter().map(|file| file.size()).sum::<f64>() > MAX_INPUT_BYTES as f64 {
        return Err("Nothing was opened: that is more than the limit of 10 MiB.".into());
    }
    let mut read = Vec::new();
    for file in files {
        let buffer = JsFuture::from(file.array_buffer()).await;
        let buffer = buffer.map_err(|_| format!("`{}` could not be read. Is it a folder?", file.name()))?;
        read.push((file.name(), Uint8Array::new(&buffer).to_vec()));
    }
    Ok(Action::Open(read))
}
