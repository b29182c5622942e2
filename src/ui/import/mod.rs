//! The import dialog.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn ImportDialog() -> impl leptos::IntoView {}
