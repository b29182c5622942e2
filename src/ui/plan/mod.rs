//! The planner's dialog.

#[cfg(target_arch = "wasm32")]
#[leptos::component]
pub fn PlanDialog() -> impl leptos::IntoView {}
