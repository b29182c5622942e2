//! Ways for text to leave the page.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlAnchorElement;

use super::{Field, Icon, unique_id};
use crate::ui::{Store, use_store};

/// How long the browser has to start reading a download.
const DOWNLOAD_MS: u32 = 60_000;

/// Saves `contents` as a file.
pub fn download(file_name: &str, mime_type: &str, contents: impl AsRef<[u8]>) {
    download_blob(file_name, Blob::new_with_options(contents.as_ref(), Some(mime_type)));
}

pub fn download_blob(file_name: &str, blob: Blob) {
    let url = ObjectUrl::from(blob);
    let anchor: HtmlAnchorElement = document().create_element("a").expect("a valid tag").unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(file_name);
    anchor.click();
    Timeout::new(DOWNLOAD_MS, move || drop(url)).forget();
}

/// Puts `text` on the clipboard, and says so: "`what` copied."
pub fn copy_text(store: Store, what: &'static str, text: &str) {
    // Browsers offer the clipboard only to pages from HTTPS or localhost.
    let written = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    spawn_local(async move {
        match written {
            Some(written) if JsFuture::from(written.clone()).await.is_ok() => {
                store.notify(format!("{what} copied."))
            }
            _ => store.warn("The browser did not allow copying. Select the text and copy it yourself."),
        }
    });
}

/// A text that can't be edited, with a button that copies it.
#[component]
pub fn CopyField(label: &'static str, text: String, #[prop(optional)] help: &'static str) -> impl IntoView {
    let store = use_store();
    let id = unique_id();
    let select = |event: web_sys::MouseEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <Field id=id.clone() label help>
            <input type="text" readonly aria-describedby=format!("{id}-notes") id=id.clone() prop:value=text.clone() on:click=select />
            <button type="button" class="button" aria-label=format!("Copy: {label}") on:click=move |_| copy_text(store, label, &text)>
                <Icon name="copy" />
                "Copy"
            </button>
        </Field>
    }
}

/// A file's name, from the first words of a title.
pub fn file_name(title: &str, extension: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
    format!("{}.{extension}", if words.is_empty() { "scenario".to_owned() } else { words.join("-") })
}
