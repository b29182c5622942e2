//! Patterns and signs, so that no meaning rests on colour alone.

use plotters::style::text_anchor::HPos;

use super::pen::{Pen, Rect, text_width_px};
use crate::analysis::why::Sign;
use crate::sim::Wait;
use crate::ui::palette::Rgb;

/// Strokes on a tile of 8 by 8, each from (x, y) to (x, y). The tile is as tall as what it fills.
pub type Pattern = &'static [[u8; 4]];

const TILE_PX: f64 = 8.0;

pub const STRIPES: Pattern = &[[2, 0, 2, 8], [6, 0, 6, 8]];
pub const CROSSES: Pattern = &[[0, 8, 8, 0], [0, 0, 8, 8]];
const RISING: Pattern = &[[0, 8, 8, 0]];
const FALLING: Pattern = &[[0, 0, 8, 8]];
const RAILS: Pattern = &[[0, 2, 8, 2], [0, 6, 8, 6]];
const LADDER: Pattern = &[[0, 4, 8, 4], [4, 0, 4, 8]];
const DASHES: Pattern = &[[1, 4, 6, 4]];
const DOTS: Pattern = &[[1, 2, 3, 2], [5, 6, 7, 6]];
const ZIGZAG: Pattern = &[[0, 6, 4, 2], [4, 2, 8, 6]];
const ARROWS: Pattern = &[[2, 1, 6, 4], [6, 4, 2, 7]];

/// Settings that hold an app are warm, want of room is cool, and waiting one's turn is grey.
pub fn wait_style(wait: Wait) -> (Rgb, Pattern) {
    let (rgb, pattern) = match wait {
        Wait::ParallelApps => (0xa8843c, LADDER),
        Wait::AmLimit => (0xc2569b, FALLING),
        Wait::UserLimit => (0xdd6b20, RISING),
        Wait::QueueMaximum => (0xc9a100, RAILS),
        Wait::NoNode => (0xd64545, CROSSES),
        Wait::ClusterFull => (0x7b6fd0, DOTS),
        Wait::Fragments => (0x1f9e9e, DASHES),
        Wait::Reservation => (0x4a8fd6, STRIPES),
        Wait::Locality => (0x4fa04f, ZIGZAG),
        Wait::Ordering => (0x7d8898, ARROWS),
        Wait::Heartbeat => (0x8792a2, &[][..]),
    };
    (Rgb::hex(rgb), pattern)
}

/// Fills `rect` with a wash of `color` under `pattern`.
pub fn fill(pen: &Pen, rect: Rect, color: Rgb, pattern: Pattern) {
    pen.fill(rect, pen.colors.pale(color));
    let y = |eighths: f64| rect.top + eighths / 8.0 * (rect.height() - 0.5);
    for tile in (rect.left / TILE_PX) as u32..=(rect.right / TILE_PX) as u32 {
        for stroke in pattern {
            let [x0, y0, x1, y1] = stroke.map(f64::from);
            let origin = f64::from(tile) * TILE_PX;
            let ends = [x0, x1].map(|x| (origin + x).min(rect.right - 0.5).max(rect.left) - origin);
            if x0 == x1 && ends[0] == x0 {
                pen.line(&[(origin + x0, y(y0)), (origin + x0, y(y1))], color, 1.0);
            } else if ends[0] != ends[1] {
                pen.line(&ends.map(|x| (origin + x, y(y0 + (y1 - y0) * (x - x0) / (x1 - x0)))), color, 1.0);
            }
        }
    }
}

/// The sign of an app that ended badly.
pub fn cross(pen: &Pen, x: f64, y: f64) {
    for (color, width_px) in [(pen.colors.theme.surface, 4.0), (pen.colors.theme.danger, 2.0)] {
        for slope in [-4.0, 4.0] {
            pen.line(&[(x - 4.0, y - slope), (x + 4.0, y + slope)], color, width_px);
        }
    }
}

/// An ApplicationMaster's container, which has a dot.
pub fn am(pen: &Pen, rect: Rect, color: Rgb) {
    pen.fill(rect, color);
    let x = rect.left.midpoint(rect.right);
    pen.fill(Rect::new(x, rect.middle(), x, rect.middle()).grown((rect.width() / 4.0).min(2.0)), color.ink());
}

/// A marked container is hollow, and a successor keeps its queue's colour.
pub fn draw_sign(pen: &Pen, rect: Rect, sign: Sign) {
    let (theme, x) = (pen.colors.theme, rect.left.midpoint(rect.right));
    let frame = |color, ground| {
        pen.fill(rect, color);
        pen.fill(rect.grown(-1.5), ground);
    };
    let label = |text: &str, color| {
        if text_width_px(text) <= rect.width() - 2.0 {
            pen.text(text, (x, rect.middle() + 0.5), HPos::Center, color);
        }
    };
    match sign {
        Sign::Marked { due_in_s: Some(due_in_s), .. } => {
            frame(theme.danger, theme.surface);
            label(&due_in_s.to_string(), theme.danger);
        }
        Sign::Marked { due_in_s: None, .. } => frame(theme.muted, theme.surface),
        Sign::Killable => {
            frame(theme.danger, theme.danger);
            label("!", theme.danger.ink());
        }
        Sign::Killed => {
            frame(theme.danger, pen.colors.pale(theme.danger));
            if rect.width() >= 10.0 {
                cross(pen, x, rect.middle());
            }
        }
        Sign::Successor => pen.outline(rect, theme.text, 2.0),
    }
}
