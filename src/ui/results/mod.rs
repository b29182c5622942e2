//! What a run shows.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn Results() -> impl leptos::IntoView {}

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn CompareButton() -> impl leptos::IntoView {}
