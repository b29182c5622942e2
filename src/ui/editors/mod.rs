//! The editors of queues, nodes, work and settings.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn Editors() -> impl leptos::IntoView {}
