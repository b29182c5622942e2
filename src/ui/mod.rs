//! The page. Geometry and state are plain Rust; components build only for the browser.
