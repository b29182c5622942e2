//! The export dialog.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn ExportDialog() -> impl leptos::IntoView {}
