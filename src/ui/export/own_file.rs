//! Takes the user's own file to be patched. It stays in the dialog, and never enters the scenario.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::offers::Offer;
use crate::formats::export::{Format, Sections};
use crate::scenario::{Place, Problem, limits};
use crate::ui::widgets::{Icon, picked_files};
use crate::worker::importer::Importer;

#[derive(Clone)]
pub struct OwnFile {
    pub name: String,
    pub bytes: Result<Arc<[u8]>, Problem>,
    /// Its properties, if it was chosen as Dataproc's.
    pub dataproc: Result<Sections, Problem>,
}

/// `cause` is why the export cannot do without the file, if it cannot.
pub fn chooser(offer: Offer, cause: Option<String>, own: RwSignal<Option<OwnFile>>) -> AnyView {
    let (picker, importer) = (NodeRef::<html::Input>::new(), StoredValue::new_local(None));
    let take = move |event| {
        let Some(file) = picked_files(&event).into_iter().next() else { return };
        spawn_local(async move {
            let name = file.name();
            let bytes = read(file.clone()).await;
            let needs_worker = offer.format == Format::Dataproc && bytes.is_ok();
            let keep = move |dataproc| {
                _ = own.try_set(Some(OwnFile { name: name.clone(), bytes: bytes.clone(), dataproc }))
            };
            if needs_worker {
                importer.try_set_value(Some(Importer::dataproc_properties(file, keep)));
            } else {
                keep(Ok(Sections::new()));
            }
        });
    };
    let (name, is_needed) = (own.read_untracked().as_ref().map(|own| own.name.clone()), cause.is_some());
    let text = match (&name, cause) {
        (Some(name), _) => {
            format!(
                "The changes are made in {name}. The file stays in this dialog, and is never put in a link."
            )
        }
        (None, Some(cause)) => format!(
            "{}{}. Choose your own file, and the changes are made in it, here in your browser.",
            cause[..1].to_uppercase(),
            &cause[1..]
        ),
        (None, None) => {
            "To keep the comments and the layout of your own file, have the changes made in that.".to_owned()
        }
    };
    let is_urgent = is_needed && name.is_none();
    let label =
        if name.is_some() { "Choose another".to_owned() } else { format!("Choose your {}", offer.original) };
    view! {
        <div class="export-own" class:callout=is_urgent>
            <p class:muted=!is_urgent>{text}</p>
            <button type="button" class="button" class:primary=is_urgent class:small=!is_urgent
                on:click=move |_| picker.get_untracked().into_iter().for_each(|input| input.click())>
                <Icon name="upload" />
                {label}
            </button>
            <input type="file" hidden node_ref=picker on:change=take />
        </div>
    }
    .into_any()
}

async fn read(file: web_sys::File) -> Result<Arc<[u8]>, Problem> {
    limits::check_file(file.size() as u64)?;
    let bytes = gloo::file::futures::read_as_bytes(&file.into()).await;
    bytes.map(Arc::from).map_err(|error| Problem::error(Place::Whole, format!("it cannot be read: {error}")))
}
