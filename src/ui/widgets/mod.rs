//! The controls that every part of the page shares. Their looks are in `style/controls.css`.

mod dialog;
mod download;
mod field;
mod files;
mod icon;
mod inputs;
mod media;
mod menu;
mod plain;
mod tabs;
mod width;

use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use dialog::{Dialog, Disclosure};
pub use download::{CopyField, copy_text, download, download_blob, file_name};
pub use field::{Field, ProblemNote};
pub use files::{listed_files, picked_files};
pub use icon::{Icon, IconButton};
pub use inputs::{NumberField, SelectField, Switch, TextField, options};
pub use media::{ONE_COLUMN, media, scaled, type_scale};
pub use menu::Menu;
pub use plain::{boxed, button, text};
pub use tabs::{Segmented, Tabs};
pub use width::watch_width;

/// A length for a style.
pub fn px(length: f64) -> String {
    format!("{length:.1}px")
}

/// An element id that no other has.
pub fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("id-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Gives the focus to the first element that matches `selector`, if there is one.
pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
