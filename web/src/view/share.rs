//! Links that carry the work in their fragment.

use std::cell::OnceCell;
use std::rc::Rc;

use corefile_migrate::MAX_INPUT_BYTES;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::app::{App, LaterProps, Props};
use super::same::Same;
use super::widgets::{copy_button, switch};
use crate::share::encode;
use crate::summary::count;
use crate::text::secrets;
use crate::work::Work;

/// Chat and mail programs start to cut links at about this length.
const LONG_LINK: usize = 8000;
/// Firefox opens no longer address.
const MAX_LINK: usize = 1 << 20;

#[component]
pub(super) fn ShareLink(LaterProps { app, later }: &LaterProps) -> Html {
    let blank = use_state(|| false);
    let shared = use_memo((Same(app.state.work.clone()), *blank), |(Same(work), blank)| {
        let texts = || [&*work.text].into_iter().chain(work.files.iter().map(|file| &*file.text));
        let secrets: usize = texts().map(|text| later.run(|| secrets::find(text)).len()).sum();
        let fits = texts().map(str::len).sum::<usize>() <= MAX_INPUT_BYTES;
        (secrets, fits.then(|| if *blank { later.run(|| without_secrets(work)).into() } else { work.clone() }))
    });
    let (secrets, link) = (shared.0, use_link(app, shared.1.clone()).unwrap_or_default());
    if shared.1.is_none() || link.len() > MAX_LINK {
        return html! { <p class="drawer" role="alert">{"This is too large for a link. Share the file itself."}</p> };
    }
    let toggle = {
        let blank = blank.clone();
        move |_| blank.set(!*blank)
    };
    html! {
        <div class="drawer">
            <p>{"The link holds your text and choices. Nothing is uploaded, but whoever has it can read them."}</p>
            if secrets > 0 {
                <div class="row caution">
                    <span role="alert">
                        {count(secrets, "value")}{if secrets == 1 { " looks" } else { " look" }}{" like a secret."}
                    </span>
                    {switch("Blank secrets in the link", None, *blank, false, toggle.into())}
                </div>
            }
            if link.len() > LONG_LINK {
                <p class="caution">{"This link is long, and some programs will cut it. Sharing the file is safer."}</p>
            }
            if !link.is_empty() {
                <div class="row">
                    <input type="text" readonly=true aria-label="Share link" value={link.clone()} />
                    {copy_button(app, "Copy", "the link", move || link.to_string())}
                </div>
            }
        </div>
    }
}

/// Leads from an embed to the full page, with the reader's edits.
#[component]
pub(super) fn FullPageLink(Props { app }: &Props) -> Html {
    let href = use_link(app, Some(app.state.work.clone()).filter(|work| work.text.len() <= MAX_LINK));
    html! {
        <p class="full-page">
            <a href={href.unwrap_or_else(|| app.host().page_url().into())} target="_blank" rel="noreferrer">
                {"Open in the full playground"}
            </a>
        </p>
    }
}

/// The link to `work`, once the browser has packed it. Until then there is none: an older one could hold a secret.
#[hook]
fn use_link(app: &App, work: Option<Rc<Work>>) -> Option<AttrValue> {
    let redraw = use_force_update();
    let link = use_memo(work.map(Same), |work| {
        let link = Rc::new(OnceCell::new());
        if let Some(Same(work)) = work {
            let packed = JsFuture::from(app.host().pack(&encode(work)));
            let (link, page) = (link.clone(), app.host().page_url());
            spawn_local(async move {
                if let Some(fragment) = packed.await.ok().and_then(|fragment| fragment.as_string()) {
                    _ = link.set(AttrValue::from(format!("{page}#{fragment}")));
                    redraw.force_update();
                }
            });
        }
        link
    });
    link.get().cloned()
}

fn without_secrets(work: &Work) -> Work {
    let mut blanked = Work { text: secrets::blank(&work.text).into(), ..work.clone() };
    for file in &mut blanked.files {
        file.text = secrets::blank(&file.text);
    }
    blanked
}
