//! Lines on a canvas. Dashes and patterns are thousands of short ones, so those of one style are stroked together.

use plotters_backend::{BackendCoord, BackendStyle};
use web_sys::CanvasRenderingContext2d;

use crate::ui::palette::Rgb;

pub struct Strokes {
    context: CanvasRenderingContext2d,
    /// The colour and width of the lines that are yet to be stroked.
    open: Option<(Rgb, u32)>,
}

impl Strokes {
    pub fn new(context: CanvasRenderingContext2d) -> Self {
        Self { context, open: None }
    }

    pub fn add(&mut self, path: &[BackendCoord], style: &impl BackendStyle) {
        // plotters gives an area without a border a transparent one.
        if style.color().alpha == 0.0 {
            return;
        }
        let ((red, green, blue), width) = (style.color().rgb, style.stroke_width());
        let style = Some((Rgb(red, green, blue), width));
        if self.open != style {
            self.finish();
            self.context.begin_path();
            self.open = style;
        }
        // A canvas blurs a line of odd width unless it runs through the middle of pixels.
        let shift = f64::from(width % 2) / 2.0;
        for (index, &(x, y)) in path.iter().enumerate() {
            let (x, y) = (f64::from(x) + shift, f64::from(y) + shift);
            if index == 0 { self.context.move_to(x, y) } else { self.context.line_to(x, y) }
        }
    }

    /// Must come before anything else is drawn.
    pub fn finish(&mut self) {
        if let Some((color, width)) = self.open.take() {
            self.context.set_stroke_style_str(&color.to_string());
            self.context.set_line_width(width.into());
            self.context.stroke();
        }
    }
}

impl Drop for Strokes {
    fn drop(&mut self) {
        self.finish();
    }
}
