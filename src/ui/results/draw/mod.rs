//! Draws the charts with plotters. The same code paints the page's canvases and writes SVG files.

pub mod bars;
pub mod legend;
pub mod nodes;
pub mod pattern;
pub mod pen;
pub mod plot;
#[cfg(target_arch = "wasm32")]
pub mod strokes;
pub mod surface;

use crate::scenario::link::Selection;
use crate::ui::palette::Rgb;

/// What is under the pointer: its numbers, and what a click would select.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probe {
    pub title: String,
    /// A colour, a name and a value.
    pub rows: Vec<(Option<Rgb>, String, String)>,
    pub subject: Option<Selection>,
}

impl Probe {
    fn add(&mut self, color: Option<Rgb>, name: &str, value: impl Into<String>) {
        self.rows.push((color, name.to_owned(), value.into()));
    }
}
