//! Runs scenarios off the main thread.

#[cfg(target_arch = "wasm32")]
pub fn start() {}
