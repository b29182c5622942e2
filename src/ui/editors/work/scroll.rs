//! Which rows of a long list are in view. Only those are built.

use std::ops::Range;

pub const ROW_PX: f64 = 32.0;
/// The most rows in view at once.
pub const ROWS_IN_VIEW: usize = 8;
/// Browsers cut off taller elements, so a longer list scrolls more than a row for each row's height.
pub const TALLEST_PX: f64 = 8e6;

/// A list of so many rows.
#[derive(Clone, Copy, Debug)]
pub struct Scroll(pub usize);

impl Scroll {
    /// The height of what is scrolled.
    pub fn height_px(self) -> f64 {
        (self.0 as f64 * ROW_PX).min(TALLEST_PX)
    }

    pub fn view_px(self) -> f64 {
        self.0.min(ROWS_IN_VIEW) as f64 * ROW_PX
    }

    /// How far the list scrolls for one row.
    fn pitch_px(self) -> f64 {
        match self.0.saturating_sub(ROWS_IN_VIEW) {
            0 => ROW_PX,
            rows => (self.height_px() - self.view_px()) / rows as f64,
        }
    }

    /// The rows that show when it is scrolled by `top_px`, and where the first of them is put.
    pub fn window(self, top_px: f64) -> (Range<usize>, f64) {
        let top_px = top_px.clamp(0.0, self.height_px() - self.view_px());
        let position = top_px / self.pitch_px() + 1e-6;
        let first = position as usize;
        (first..(first + ROWS_IN_VIEW + 1).min(self.0), top_px - position.fract() * ROW_PX)
    }

    /// The nearest scroll to `top_px` at which all of `row` shows.
    pub fn showing(self, row: usize, top_px: f64) -> f64 {
        let at_foot = (row + 1).saturating_sub(ROWS_IN_VIEW);
        top_px.min((row as f64 * self.pitch_px()).floor()).max((at_foot as f64 * self.pitch_px()).ceil())
    }
}
