//! The pools of nodes, drawn and edited.

pub mod edits;
pub mod totals;

#[cfg(target_arch = "wasm32")]
mod picture;
#[cfg(target_arch = "wasm32")]
mod pool;

#[cfg(target_arch = "wasm32")]
pub use picture::editor;
