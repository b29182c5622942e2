//! The list of apps, and the form of the selected one.

pub mod edits;
pub mod scroll;

cfg_if::cfg_if! {
    if #[cfg(target_arch = "wasm32")] {
        mod app;
        mod list;

        pub use list::editor;
    }
}
