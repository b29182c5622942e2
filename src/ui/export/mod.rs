//! The export dialog.

#[cfg(target_arch = "wasm32")]
mod dialog;

#[cfg(target_arch = "wasm32")]
pub use dialog::ExportDialog;
