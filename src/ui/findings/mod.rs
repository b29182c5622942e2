//! A run's most important findings.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn Findings() -> impl leptos::IntoView {}
