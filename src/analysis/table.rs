//! Figures in rows and columns. The page, the terminal and CSV files all show the same tables.

use serde::{Deserialize, Serialize};

use crate::scenario::link::Selection;
use crate::scenario::{Clock, Seconds, units};

/// What a number measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    /// Not a number.
    Text,
    #[default]
    Count,
    MemoryMb,
    MemoryMbSeconds,
    /// A length of time, in seconds.
    Duration,
    /// A second of the run.
    Clock,
    Percent,
    Dollars,
}

impl Unit {
    /// The unit of the resource at this place in `Run::resource_names`.
    pub fn of_resource(kind: usize) -> Self {
        if kind == 0 { Self::MemoryMb } else { Self::Count }
    }

    /// `value` for people.
    pub fn show(self, value: f64) -> String {
        let whole = value.round();
        match self {
            Self::Text | Self::Count => {
                units::number(value, if value < 1.0 { 2 } else { (value < 100.0).into() })
            }
            Self::MemoryMb => units::memory(whole as i64),
            Self::MemoryMbSeconds => memory_time(value),
            Self::Duration => units::duration(whole as u64),
            Self::Clock => units::clock(whole as Seconds),
            Self::Percent => units::percent(value / 100.0),
            Self::Dollars if value >= 1.0 => units::to_the_cent(value),
            Self::Dollars => units::dollars(value),
        }
    }

    /// What follows a heading where numbers stand bare.
    fn suffix(self) -> &'static str {
        match self {
            Self::Text | Self::Count => "",
            Self::MemoryMb => " (MB)",
            Self::MemoryMbSeconds => " (MB s)",
            Self::Duration | Self::Clock => " (s)",
            Self::Percent => " (%)",
            Self::Dollars => " ($)",
        }
    }
}

fn memory_time(mb_seconds: f64) -> String {
    let gb_minutes = mb_seconds / 1024.0 / 60.0;
    let (amount, unit) = if gb_minutes < 600.0 { (gb_minutes, "min") } else { (gb_minutes / 60.0, "h") };
    format!("{} GB·{unit}", Unit::Count.show(amount))
}

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Cell {
    Empty,
    Number(f64),
    Text(String),
}

impl Cell {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn number(value: Option<impl Into<f64>>) -> Self {
        value.map_or(Self::Empty, |value| Self::Number(value.into()))
    }

    pub fn show(self, unit: Unit) -> String {
        match self {
            Self::Empty => "–".to_owned(),
            Self::Number(value) => unit.show(value),
            Self::Text(text) => text,
        }
    }

    /// As [`Self::show`], with a moment as this clock shows it.
    pub fn show_on(self, clock: Clock, unit: Unit) -> String {
        match (self, unit) {
            (Self::Number(at_s), Unit::Clock) => clock.show(at_s.round() as Seconds),
            (cell, _) => cell.show(unit),
        }
    }

    /// The cell in a CSV file.
    fn field(self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(value) => value.to_string(),
            Self::Text(text) => units::never_a_formula(text),
        }
    }
}

/// What a row is about, if it can be selected, and its cells.
pub type Row = (Option<Selection>, Vec<Cell>);

/// A table whose rows are made on demand, since there may be a million.
pub struct Table<'a> {
    pub columns: Vec<(String, Unit)>,
    pub len: usize,
    /// What shows its moments.
    clock: Clock,
    row: Box<dyn Fn(usize) -> Row + 'a>,
}

/// Some rows of a table, as people read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub columns: Vec<(String, Unit)>,
    pub rows: Vec<(Option<Selection>, Vec<String>)>,
    /// The rows of the whole table.
    pub len: usize,
}

impl<'a> Table<'a> {
    pub fn new(columns: &[(&str, Unit)], len: usize, row: impl Fn(usize) -> Row + 'a) -> Self {
        Self { columns: owned(columns), len, clock: Clock::default(), row: Box::new(row) }
    }

    /// The same, with its moments as this clock shows them.
    pub fn on(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub fn of_rows(columns: &[(&str, Unit)], rows: Vec<Row>) -> Self {
        Self::new(columns, rows.len(), move |index| rows[index].clone())
    }

    pub fn row(&self, index: usize) -> Row {
        (self.row)(index)
    }

    /// The table ordered by one column: text from A to Z and numbers from the largest, unless `reversed`.
    pub fn sorted(self, column: usize, reversed: bool) -> Self {
        let Some(&(_, unit)) = self.columns.get(column) else { return self };
        let keys: Vec<Cell> = (0..self.len).map(|index| self.row(index).1.swap_remove(column)).collect();
        let descending = (unit != Unit::Text) != reversed;
        let mut order: Vec<usize> = (0..self.len).collect();
        order.sort_unstable_by(|&a, &b| {
            let by_key = keys[a].partial_cmp(&keys[b]).unwrap_or(std::cmp::Ordering::Equal);
            if descending { by_key.reverse() } else { by_key }.then(a.cmp(&b))
        });
        Self { row: Box::new(move |index| (self.row)(order[index])), ..self }
    }

    /// Up to `count` rows from `first` on.
    pub fn sheet(&self, first: usize, count: usize) -> Sheet {
        let shown = |index| {
            let (subject, cells) = self.row(index);
            (
                subject,
                cells
                    .into_iter()
                    .zip(&self.columns)
                    .map(|(cell, column)| cell.show_on(self.clock, column.1))
                    .collect(),
            )
        };
        let rows = (first..self.len).take(count).map(shown).collect();
        Sheet { columns: self.columns.clone(), rows, len: self.len }
    }

    /// The whole table, with bare numbers and their units in the headings.
    pub fn csv(&self) -> String {
        let headings =
            self.columns.iter().map(|(title, unit)| Cell::Text(format!("{title}{}", unit.suffix())));
        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in [headings.collect()].into_iter().chain((0..self.len).map(|index| self.row(index).1)) {
            let cells: Vec<Cell> = cells;
            writer.write_record(cells.into_iter().map(Cell::field)).ok();
        }
        writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
    }
}

fn owned(columns: &[(&str, Unit)]) -> Vec<(String, Unit)> {
    columns.iter().map(|&(title, unit)| (title.to_owned(), unit)).collect()
}
