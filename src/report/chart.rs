//! Bar charts. Their places are percentages and their text has a fixed size, so that they fit any width without a script.

use super::Tone;
use super::escape::escape;
use crate::analysis::plots::Plot;
use crate::scenario::Clock;

/// The height of a chart of columns, the room for the labels above and below them, and the most that have labels.
const HEIGHT_PX: f64 = 220.0;
const LABEL_PX: f64 = 20.0;
const MOST_LABELS: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The value as people read it.
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
    is_upright: bool,
    /// A line across the columns, and its label.
    rule: Option<(f64, String)>,
}

impl Chart {
    pub fn rows(title: &str, bars: Vec<Bar>) -> Self {
        Self { title: title.to_owned(), bars, is_upright: false, rule: None }
    }

    pub fn columns(title: &str, bars: Vec<Bar>, rule: Option<(f64, String)>) -> Self {
        Self { title: title.to_owned(), bars, is_upright: true, rule }
    }

    pub(super) fn html(&self) -> String {
        let values = self.bars.iter().map(|bar| bar.value).chain(self.rule.iter().map(|rule| rule.0));
        let most = values.fold(f64::MIN_POSITIVE, f64::max);
        let body = if self.is_upright { self.upright(most) } else { self.level(most) };
        format!("<figure><figcaption>{}</figcaption>{body}</figure>", escape(&self.title))
    }

    fn level(&self, most: f64) -> String {
        let row = |bar: &Bar| {
            format!(
                r#"<span>{}</span><svg aria-hidden="true"><rect class="{}" width="{}%" height="100%" rx="2"/></svg><span>{}</span>"#,
                escape(&bar.label),
                bar.tone.class(),
                tenths((100.0 * bar.value / most).max(0.5)),
                escape(&bar.text)
            )
        };
        format!(r#"<div class="bar-rows">{}</div>"#, self.bars.iter().map(row).collect::<String>())
    }

    fn upright(&self, most: f64) -> String {
        let (count, floor) = (self.bars.len(), HEIGHT_PX - LABEL_PX);
        let top = |value: f64| tenths(floor - (floor - LABEL_PX) * value / most);
        let (width, every) = (100.0 / count as f64, (count - 1).div_ceil(MOST_LABELS - 1).max(1));
        let (mut bars, mut labels) = (String::new(), String::new());
        for (place, bar) in self.bars.iter().enumerate() {
            let (left, y, label, text) =
                (place as f64 * width, top(bar.value), escape(&bar.label), escape(&bar.text));
            let [x, middle, wide, high] =
                [left + width * 0.1, left + width * 0.5, width * 0.8, floor - y].map(tenths);
            let class = bar.tone.class();
            bars += &format!(
                r#"<rect class="{class}" x="{x}%" y="{y}" width="{wide}%" height="{high}" rx="2"><title>{label}: {text}</title></rect>"#
            );
            // Where there is little room, the style sheet shows only every so many labels.
            let class = if place.is_multiple_of(every) {
                ""
            } else if count <= 25 {
                "spare"
            } else {
                continue;
            };
            for (y, words) in [(tenths(y - 5.0), &text), (HEIGHT_PX - 4.0, &label)] {
                labels += &format!(r#"<text class="{class}" x="{middle}%" y="{y}">{words}</text>"#);
            }
        }
        let (rule, key) = self.rule.as_ref().map_or_else(Default::default, |(value, label)| {
            let y = top(*value);
            (
                format!(r#"<line x1="0" x2="100%" y1="{y}" y2="{y}"/>"#),
                format!(r#"<p class="small muted rule-key">{}</p>"#, escape(label)),
            )
        });
        let name = escape(&self.title);
        format!(
            r#"{key}<svg class="bar-columns" height="{HEIGHT_PX}" role="img" aria-label="{name}">{bars}{rule}{labels}</svg>"#
        )
    }
}

/// A plot whose lines are the lower edge of a band, its upper edge and its middle.
pub(super) fn band_html(plot: &Plot, clock: Clock) -> String {
    let [low, high, middle] = &plot.lines[..] else { return String::new() };
    let (last, top, title) = (middle.values.len().max(2) - 1, plot.top.max(1.0), escape(&plot.title));
    let point = |(x, value): (usize, &f64)| format!("{x},{} ", tenths(100.0 - 100.0 * value / top));
    let edges: String =
        high.values.iter().enumerate().chain(low.values.iter().enumerate().rev()).map(point).collect();
    let line: String = middle.values.iter().enumerate().map(point).collect();
    let key = format!(
        "From 0 to {}. The line is the median, and the band covers 90% of the trials.",
        plot.unit.show(plot.top)
    );
    let (from_s, to_s) = (plot.grid.from_s, plot.grid.end_s.saturating_sub(1));
    let times: String = [from_s, from_s.midpoint(to_s), to_s]
        .map(|at_s| format!("<span>{}</span>", clock.show(at_s)))
        .concat();
    format!(
        r#"<figure><figcaption>{title}</figcaption><p class="small muted">{key}</p><svg class="band" viewBox="0 0 {last} 100" preserveAspectRatio="none" role="img" aria-label="{title}"><polygon points="{edges}"/><polyline points="{line}"/></svg><div class="row spread small muted">{times}</div></figure>"#
    )
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
