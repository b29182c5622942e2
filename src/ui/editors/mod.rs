//! The editors of queues, nodes, work and settings.
//!
//! To bring any property or field of the scenario into view, set `Store::reveal` to its place.

pub mod form;
pub mod pools;
pub mod queues;
pub mod target;
pub mod work;

#[cfg(target_arch = "wasm32")]
mod desk;
#[cfg(target_arch = "wasm32")]
mod models;
#[cfg(target_arch = "wasm32")]
mod panel;
#[cfg(target_arch = "wasm32")]
mod problems;
#[cfg(target_arch = "wasm32")]
mod settings;

#[cfg(target_arch = "wasm32")]
pub use {
    models::modelled,
    panel::{Editors, reveal},
};
