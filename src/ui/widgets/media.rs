//! What the screen is like.

use gloo::events::EventListener;
use leptos::prelude::*;

/// Where the style sheets put the lesson, the results and the editors in one column.
pub const ONE_COLUMN: &str = "(width < 56rem)";
const REM_PX: f64 = 16.0;

/// Whether a media query holds, for as long as the caller is mounted.
pub fn media(query: &str) -> RwSignal<bool> {
    let holds = RwSignal::new(false);
    if let Ok(Some(list)) = window().match_media(query) {
        holds.set(list.matches());
        StoredValue::new_local(EventListener::new(&list.clone(), "change", move |_| {
            holds.set(list.matches())
        }));
    }
    holds
}

/// The page's type size over the usual one. It is more on a projector, and for a reader who has asked for it.
pub fn type_scale() -> f64 {
    let size_px = || {
        let style = window().get_computed_style(&document().document_element()?).ok()??;
        Some(js_sys::parse_float(&style.get_property_value("font-size").ok()?)).filter(|size| *size > 0.0)
    };
    size_px().map_or(1.0, |size_px| size_px / REM_PX)
}

/// A length that grows with the type, as CSS.
pub fn scaled(length_px: f64) -> String {
    format!("{}rem", length_px / REM_PX)
}
