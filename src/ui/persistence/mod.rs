//! Keeps the user's work, in three places.
//!
//! - The address holds the scenario being edited, and its entry in the browser's history holds that scenario's id.
//! - The tab's session storage holds the latest state of each scenario that the tab has opened ([`Tab`]).
//! - Local storage holds a copy of each scenario that the user has changed ([`StoredCopy`]).
//!
//! Only the address hides host names and secrets ([`fragments`]).

pub mod fragments;
mod storage;
mod stored_copy;
mod tab;

pub use storage::Storage;
pub use stored_copy::StoredCopy;
pub use tab::{OpenScenario, RecentEntry, Tab};

cfg_if::cfg_if! {
    if #[cfg(target_arch = "wasm32")] {
        mod address;
        mod autosave;
        mod large;
        mod route;

        pub use storage::local_storage;
        pub(super) use {
            autosave::{Persistence, use_persistence},
            route::Startup,
        };
    }
}
