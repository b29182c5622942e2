//! Where an answer's rows fall in its picture. Places are fractions of the picture, from its lower left.

use super::answer::Answer;
use super::row::Row;
use super::settings::label;
use crate::analysis::plan::inquiry::Question;
use crate::analysis::plan::{describe, dollars, questions, show, show_range};
use crate::analysis::table::Unit;
use crate::scenario::{Figure, Goal};
use crate::ui::results::axis::scale_ticks;

/// A search's scale ends at so many times the goal, since a tiny cluster would flatten all the rest.
const OVERSHOOT: f64 = 3.0;
/// Beyond so many rows, only the listed ones and the frontier are all drawn.
const MOST_MARKS: usize = 300;
/// The least room between two labels of values.
const LABEL_ROOM: f64 = 0.14;

/// What is plotted: the figure of a goal, or past the last goal the cost.
#[derive(Clone, Copy)]
pub struct Metric<'a> {
    place: usize,
    goal: Option<&'a Goal>,
}

impl<'a> Metric<'a> {
    pub fn new(answer: &'a Answer, place: usize) -> Self {
        Self { place, goal: answer.goals().get(place) }
    }

    pub fn title(self) -> String {
        self.goal.map_or_else(|| "Cost of all nodes per month".to_owned(), describe)
    }

    /// The worst of a row's runs. None if it has no end, or the row does not run.
    pub fn value(self, row: &Row) -> Option<f64> {
        match self.goal {
            Some(_) => row.assessment.goals.get(self.place)?.worst.value,
            None => Some(row.cost_per_month())
                .filter(|&cost| row.assessment.seeds > 0 && (cost > 0.0 || !row.has_unpriced_nodes())),
        }
    }

    /// A row's worst value, or with `has_range` from its best to its worst.
    pub fn text(self, row: &Row, has_range: bool) -> String {
        match self.goal.zip(row.assessment.goals.get(self.place)) {
            _ if row.assessment.seeds == 0 => "does not run".to_owned(),
            Some((goal, range)) if has_range => show_range(goal, range),
            Some((goal, range)) => range.worst.show(goal),
            None => row.show_cost(),
        }
    }

    /// The end of a scale that holds `most`, and its ticks.
    fn scale(self, most: f64) -> (f64, Vec<(f64, String)>) {
        let top = (most * 1.08).max(1.0);
        let is_time = self.goal.and_then(Goal::bound).is_some_and(|(figure, _)| {
            matches!(
                figure,
                Figure::DoneBy
                    | Figure::Deadline
                    | Figure::Within
                    | Figure::Wait
                    | Figure::Run
                    | Figure::Guarantee
            )
        });
        let unit = [3600.0, 60.0].into_iter().find(|unit| is_time && top > 2.0 * unit).unwrap_or(1.0);
        let tick = |value: f64| {
            (value / top, self.goal.map_or_else(|| dollars(value), |goal| show(goal, Some(value))))
        };
        (top, scale_ticks(top / unit, Unit::Count, 6.0).into_iter().map(|value| tick(value * unit)).collect())
    }
}

pub struct Mark {
    pub row: usize,
    pub x: f64,
    /// The top for a value that is off the scale.
    pub y: f64,
    pub is_off_scale: bool,
    /// Whether the line goes through it: a search's frontier, or a curve.
    pub is_on_line: bool,
}

pub struct Chart {
    /// From left to right.
    pub marks: Vec<Mark>,
    pub x_title: String,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
    /// The height of the goal's bound.
    pub bound: Option<f64>,
}

impl Chart {
    pub fn new(answer: &Answer, metric: Metric) -> Self {
        let is_search = answer.inquiry.space.is_some();
        let values: Vec<_> = answer.rows.iter().map(|row| metric.value(row)).collect();
        let bound = metric.goal.and_then(Goal::bound).map(|(_, most)| most);
        let known = || values.iter().flatten().copied();
        let mut most = known().chain(bound).fold(0.0, f64::max);
        if let Some(bound) = bound.filter(|&bound| is_search && bound > 0.0) {
            most = most.min(OVERSHOOT * known().fold(most, f64::min).max(bound));
        }
        let (top, y_ticks) = metric.scale(most);
        let (x_title, xs, x_ticks) = if is_search { by_cost(answer) } else { by_value(answer) };
        let mut order: Vec<_> = (0..values.len()).collect();
        let height = |row: usize| values[row].unwrap_or(f64::INFINITY);
        order.sort_unstable_by(|&a, &b| {
            xs[a].total_cmp(&xs[b]).then(height(a).total_cmp(&height(b))).then(a.cmp(&b))
        });
        let (mut lowest, mut marks, step) = (f64::INFINITY, Vec::new(), order.len().div_ceil(MOST_MARKS));
        // A search's marks stand at their costs, so they must all leave out the same nodes.
        let is_drawn = |row: &Row| {
            let is_comparable = row.assessment.unpriced_groups == answer.rows[0].assessment.unpriced_groups;
            row.assessment.seeds > 0 && (is_comparable || !is_search)
        };
        for row in order.into_iter().filter(|&row| is_drawn(&answer.rows[row])) {
            let is_on_line = height(row) < lowest;
            if is_search {
                lowest = lowest.min(height(row));
            }
            if is_on_line || row < answer.listed || row % step == 0 {
                let y = height(row) / top;
                marks.push(Mark { row, x: xs[row], y: y.min(1.0), is_off_scale: y > 1.0, is_on_line });
            }
        }
        Self { marks, x_title, x_ticks, y_ticks, bound: bound.map(|bound| bound / top) }
    }
}

/// The title of the scale across, each row's place on it, and its ticks.
type HorizontalAxis = (String, Vec<f64>, Vec<(f64, String)>);

fn by_cost(answer: &Answer) -> HorizontalAxis {
    let (cost, costs) = (Metric::new(answer, usize::MAX), answer.rows.iter().map(Row::cost_per_month));
    let (top, ticks) = cost.scale(costs.clone().fold(0.0, f64::max));
    let has_unpriced = answer.rows.first().is_some_and(Row::has_unpriced_nodes);
    let title =
        if has_unpriced { "Cost per month of the nodes that have a price".to_owned() } else { cost.title() };
    (title, costs.map(|cost| cost / top).collect(), ticks)
}

/// Numbers stand at their distances, and other values evenly.
fn by_value(answer: &Answer) -> HorizontalAxis {
    let inquiry = &answer.inquiry;
    let (title, labels, numbers): (_, Vec<_>, Option<Vec<f64>>) = match &inquiry.question {
        Question::Sweep(axes) => {
            let (name, values) = &axes[0];
            let numbers =
                values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite()));
            (label(&inquiry.today, name), values.clone(), numbers.collect())
        }
        // Growth multiplies, so its scale is of logarithms.
        _ => {
            let labels = inquiry.cases.iter().map(|case| case.label.clone()).collect();
            ("Growth of the work".to_owned(), labels, Some(questions::GROWTH.map(libm::log).to_vec()))
        }
    };
    let numbers = numbers.unwrap_or_else(|| (0..labels.len()).map(|place| place as f64).collect());
    let (least, most) =
        numbers.iter().fold((f64::MAX, f64::MIN), |(least, most), &x| (least.min(x), most.max(x)));
    let place =
        |number: &f64| if most > least { 0.03 + 0.93 * (number - least) / (most - least) } else { 0.5 };
    let xs: Vec<_> = numbers.iter().map(place).collect();
    let mut ticks: Vec<(f64, String)> = Vec::new();
    for (&x, label) in xs.iter().zip(labels) {
        if ticks.iter().all(|tick| (tick.0 - x).abs() >= LABEL_ROOM) {
            ticks.push((x, label));
        }
    }
    (title, xs, ticks)
}
