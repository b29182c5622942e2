//! The import dialog: files or pasted text, a preview, and only then the scenario is replaced.

pub mod transfer;

#[cfg(target_arch = "wasm32")]
mod choices;
#[cfg(target_arch = "wasm32")]
mod dialog;
#[cfg(target_arch = "wasm32")]
mod preview;
#[cfg(target_arch = "wasm32")]
mod reading;
#[cfg(target_arch = "wasm32")]
mod replay;
#[cfg(target_arch = "wasm32")]
mod sources;

#[cfg(target_arch = "wasm32")]
pub use {choices::version_field, dialog::ImportDialog, preview::remark_list, replay::Assumptions};
