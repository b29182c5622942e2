//! Findings, explanations and fixes on the page.

pub mod asks;

#[cfg(target_arch = "wasm32")]
mod explanation;
#[cfg(target_arch = "wasm32")]
mod fixes;
#[cfg(target_arch = "wasm32")]
mod list;
#[cfg(target_arch = "wasm32")]
mod round;

#[cfg(target_arch = "wasm32")]
pub use {explanation::SelectionExplained, list::Findings, round::PreemptionRound};
