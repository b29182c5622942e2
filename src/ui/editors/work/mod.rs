//! The list of apps, and the form of the selected one.

pub mod edits;
pub mod scroll;

#[cfg(target_arch = "wasm32")]
mod app;
#[cfg(target_arch = "wasm32")]
mod list;

#[cfg(target_arch = "wasm32")]
pub use list::editor;
