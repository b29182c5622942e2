//! Any scenario file is checked or refused, and what is read can be saved and read again.
#![no_main]

use headroom::scenario::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(scenario) = Scenario::from_json(bytes) {
        drop(headroom::sim::check(&scenario));
        Scenario::from_json(scenario.to_json().as_bytes()).expect("a saved scenario can be read");
    }
});
