//! The key to a chart.

use std::collections::BTreeSet;

use plotters::style::text_anchor::HPos;

use super::pattern::{self, CROSSES, STRIPES, wait_style};
use super::pen::{Pen, Rect, text_width_px};
use crate::analysis::plots::{Form, Plot, Tint};
use crate::analysis::series::short_path;
use crate::analysis::why::Sign;
use crate::sim::Wait;

pub const SWATCH_PX: (f64, f64) = (18.0, 12.0);
const ROW_PX: f64 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Swatch {
    Line(Form, Tint),
    Wait(Wait),
    ApplicationMaster,
    Stranded,
    Overcommitted,
    Free,
    Kill,
    Failure,
    Pinned,
    Sign(Sign),
}

/// A name, and how it is drawn.
pub type Key = (String, Swatch);

pub fn plot_keys(plot: &Plot) -> Vec<Key> {
    let lines = plot.lines.iter().map(|line| (line.name.clone(), Swatch::Line(line.form, line.tint.clone())));
    lines.chain((!plot.marks.is_empty()).then(|| ("Killed".to_owned(), Swatch::Kill))).collect()
}

/// A key for each of the queues at `paths`, once and in their order.
pub fn queue_keys<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<Key> {
    let mut seen = BTreeSet::new();
    let paths = paths.into_iter().filter(|path| !path.is_empty() && seen.insert(*path));
    paths
        .map(|path| (short_path(path).to_owned(), Swatch::Line(Form::Band, Tint::Queue(path.to_owned()))))
        .collect()
}

/// Draws a swatch with its top left corner at (`x`, `y`).
pub fn swatch(pen: &Pen, swatch: &Swatch, (x, y): (f64, f64)) {
    let (colors, rect) = (pen.colors, Rect::new(x, y, x + SWATCH_PX.0, y + SWATCH_PX.1));
    let dashes = |dash_px: f64, gap_px: f64, half_px: f64, color| {
        for index in 0..((rect.width() + gap_px) / (dash_px + gap_px)) as u32 {
            let left = x + f64::from(index) * (dash_px + gap_px);
            pen.fill(
                Rect::new(left, rect.middle() - half_px, left + dash_px, rect.middle() + half_px),
                color,
            );
        }
    };
    match swatch {
        Swatch::Line(Form::Band, tint) => pen.fill(rect, colors.tint(tint)),
        Swatch::Line(Form::HatchedBand, tint) => pattern::fill(pen, rect, colors.tint(tint), STRIPES),
        Swatch::Line(Form::PaleBand | Form::Range, tint) => pen.fill(rect, colors.pale(colors.tint(tint))),
        Swatch::Line(Form::Solid, tint) => dashes(rect.width(), 0.0, 0.5, colors.tint(tint)),
        Swatch::Line(Form::Dashed, tint) => dashes(4.0, 3.0, 0.5, colors.tint(tint)),
        Swatch::Line(Form::Dotted, tint) => dashes(2.0, 2.0, 1.0, colors.tint(tint)),
        Swatch::Line(Form::Limit, tint) => dashes(7.0, 4.0, 1.0, colors.tint(tint)),
        Swatch::Wait(wait) => pattern::fill(pen, rect, wait_style(*wait).0, wait_style(*wait).1),
        Swatch::ApplicationMaster => pattern::am(pen, rect, colors.tint(&Tint::Grey)),
        Swatch::Stranded => pattern::fill(pen, rect, colors.theme.danger, CROSSES),
        Swatch::Free => pen.fill(rect, colors.free()),
        Swatch::Overcommitted => pen.outline(rect.grown(-1.0), colors.theme.danger, 2.0),
        Swatch::Kill => pen.wedge(x + rect.width() / 2.0, y + 10.0, 8.0, colors.theme.danger),
        Swatch::Failure => pattern::cross(pen, x + rect.width() / 2.0, rect.middle()),
        Swatch::Sign(sign) => pattern::draw_sign(pen, rect, *sign),
        Swatch::Pinned => dashes(rect.width(), 0.0, 1.0, colors.theme.text),
    }
}

/// Where each key stands when they are set in rows across `width_px`, and the height of all rows.
pub fn places(keys: &[Key], width_px: f64) -> (Vec<(f64, f64)>, f64) {
    let (mut x, mut y) = (0.0, 0.0);
    let place = |(name, _): &Key| {
        let key_px = SWATCH_PX.0 + text_width_px(name) + 28.0;
        if x > 0.0 && x + key_px > width_px {
            (x, y) = (0.0, y + ROW_PX);
        }
        x += key_px;
        (x - key_px, y)
    };
    (keys.iter().map(place).collect(), y + ROW_PX)
}

/// Draws the keys for a file, from `left_px` on. The page sets them as text instead.
pub fn draw(pen: &Pen, keys: &[Key], left_px: f64, width_px: f64) {
    for ((name, sample), (x, y)) in keys.iter().zip(places(keys, width_px).0) {
        swatch(pen, sample, (left_px + x, y));
        pen.text(name, (left_px + x + SWATCH_PX.0 + 5.0, y + 6.5), HPos::Left, pen.colors.theme.text);
    }
}
