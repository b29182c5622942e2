//! The page. Geometry and state are plain Rust; components build only for the browser.

pub mod history;
pub mod palette;

#[cfg(target_arch = "wasm32")]
mod frame;
#[cfg(target_arch = "wasm32")]
mod store;
#[cfg(target_arch = "wasm32")]
pub mod widgets;

#[cfg(target_arch = "wasm32")]
pub use {
    frame::{start, worker_url},
    store::{Mode, Panel, Store, use_store},
};

pub mod editors;

pub mod examples;

pub mod export;

pub mod findings;

pub mod import;

pub mod lessons;

pub mod plan;

pub mod results;

pub mod worker;
