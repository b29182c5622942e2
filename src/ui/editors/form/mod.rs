//! The blocks from which forms are built. A field is a [`Spec`], and a [`Form`] ties it to the scenario:
//!
//! ```text
//! const FIELDS: &[Spec] = &[Spec::memory("uses.memory_mb", "Really uses").absent("never killed")];
//! stage.section("Real use", &["uses"], |stage| stage.fields(FIELDS))
//! ```

pub mod rows;
mod spec;

pub use crate::scenario::binding;
pub use spec::{Kind, Spec};

#[cfg(target_arch = "wasm32")]
mod blocks;
#[cfg(target_arch = "wasm32")]
mod bound;
#[cfg(target_arch = "wasm32")]
mod fields;
#[cfg(target_arch = "wasm32")]
mod pairs;
#[cfg(target_arch = "wasm32")]
mod setting;

#[cfg(target_arch = "wasm32")]
pub use {
    blocks::{OpenSections, action, each, effect_note, heading, paged, search, section, stack},
    bound::{Form, try_edit},
    fields::Refusal,
    setting::{settings, settings_section},
};
