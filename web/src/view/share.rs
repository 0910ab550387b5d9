//! Links that carry the work in their fragment.

use std::rc::Rc;

use corefile_migrate::MAX_INPUT_BYTES;
use yew::prelude::*;

use super::widgets::{copy_button, switch};
use super::{App, Props, Same};
use crate::share::encode;
use crate::summary::count;
use crate::text::secrets;
use crate::work::Work;

/// Chat and mail programs start to cut links at about this length.
const LONG_LINK: usize = 8000;
/// Firefox opens no longer address.
const MAX_LINK: usize = 1 << 20;

#[component]
pub(super) fn ShareLink(Props { app }: &Props) -> Html {
    let blank = use_state(|| false);
    let made = use_memo((Same(app.state.work.clone()), *blank), |(Same(work), blank)| {
        let texts = || [&*work.text].into_iter().chain(work.files.iter().map(|file| &*file.text));
        let secrets: usize = texts().map(|text| secrets::find(text).len()).sum();
        let fits = texts().map(str::len).sum::<usize>() <= MAX_INPUT_BYTES;
        let link = fits.then(|| if *blank { link(app, &without_secrets(work)) } else { link(app, work) });
        (secrets, link.filter(|link| link.len() <= MAX_LINK).map(Rc::<str>::from))
    });
    let (secrets, Some(link)) = (made.0, made.1.clone()) else {
        return html! { <p class="drawer" role="alert">{"This is too large for a link. Share the file itself."}</p> };
    };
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
            <div class="row">
                <input type="text" readonly=true aria-label="Share link" value={link.clone()} />
                {copy_button(app, "Copy", "the link", move || link.to_string())}
            </div>
        </div>
    }
}

/// Leads from an embed to the full page, with the reader's edits.
pub fn full_page_link(app: &App) -> Html {
    let href = Some(&app.state.work).filter(|work| work.text.len() <= MAX_LINK).map(|work| link(app, work));
    html! {
        <p class="full-page">
            <a href={href.unwrap_or_else(|| app.host().page_url())} target="_blank" rel="noreferrer">
                {"Open in the full playground"}
            </a>
        </p>
    }
}

fn link(app: &App, work: &Work) -> String {
    format!("{}#{}", app.host().page_url(), encode(work))
}

fn without_secrets(work: &Work) -> Work {
    let mut blanked = Work { text: secrets::blank(&work.text).into(), ..work.clone() };
    for file in &mut blanked.files {
        file.text = secrets::blank(&file.text);
    }
    blanked
}
