//! The rows of a table of jobs.

use super::cells::{self, Parsed};
use super::deadline::Deadline;
use super::header::{Column, Header};
use super::rows::{OtherRow, Row};
use super::scheduled::{self, Relations};
use super::submit_times::{self, SubmitTime};
use super::{CONTAINER_MB, master, stage};
use crate::formats::import::line_notes::LineNotes;
use crate::formats::import::part::Part;
use crate::formats::import::submission::{AppId, Submission};
use crate::formats::import::timeline::check_apps;
use crate::formats::import::work;
use crate::formats::privacy;
use crate::formats::syntax::fault;
use crate::scenario::units::count;
use crate::scenario::{App, Problem, Properties, Schedule, Spark, SparkStage, Work};
use crate::workload::spark::key;

/// A row with a cell in one of these is a Spark app.
const SPARK_COLUMNS: [Column; 7] = [
    Column::Executors,
    Column::ExecutorMemory,
    Column::ExecutorOverhead,
    Column::ExecutorCores,
    Column::DriverMemory,
    Column::DriverCores,
    Column::DeployMode,
];
const NAMED_COLUMNS: usize = 20;

pub fn read(
    mut header: Header,
    rows: &mut dyn Iterator<Item = Row>,
    notes: &mut LineNotes,
    part: &mut Part,
) -> Result<(), Problem> {
    part.format = "table of jobs";
    let (mut times, mut defaults, mut relations) = (Vec::new(), Vec::new(), Vec::new());
    let has_relations =
        [Column::Schedule, Column::Deadline, Column::DependsOn].into_iter().any(|column| header.has(column));
    for row in rows {
        row.check_quotes()?;
        let is_rule = row.filled().next().is_some()
            && row.filled().all(|cell| cell.contains("--") && cell.chars().all(|mark| "-:+".contains(mark)));
        if times.is_empty() && header.take_units(&row) || header.is_repeated_in(&row) || is_rule {
            continue;
        }
        let name = header.cell(&row, Column::Name);
        if name.contains('\n')
            && name.lines().any(|line| line.split(char::from(row.separator)).count() >= header.width)
        {
            return Err(fault(row.line, "the job's name runs over several rows; remove the stray quote"));
        }
        let Some(row) = job_row(&header, row, notes) else { continue };
        check_apps(times.len() + 1)?;
        let job = Job { header: &header, row: &row, notes, defaults: &mut defaults };
        let related = has_relations.then(|| job.relations());
        let (time, app) = job.read()?;
        relations.extend(related.transpose()?);
        let id =
            [Column::Id, Column::Name].into_iter().find_map(|column| AppId::parse(header.cell(&row, column)));
        times.push((row.line, time));
        part.apps.push(Submission { id, ..Submission::job(0.0, app) });
    }
    if times.is_empty() {
        return Err(fault(1, "the table has a header and no jobs"));
    }
    for (job, at_s) in part.apps.iter_mut().zip(submit_times::resolve(&times, notes)?) {
        job.at_s = at_s;
    }
    if has_relations {
        scheduled::resolve(&relations, notes, part)?;
    }
    if !defaults.is_empty() {
        part.note(format!("Some columns are missing, so it is assumed that {}.", defaults.join(", ")));
    }
    if !header.unread.is_empty() {
        let more = header.unread.split_off(header.unread.len().min(NAMED_COLUMNS)).len() as u64;
        header.unread.extend((more > 0).then(|| format!("and {} more", count(more))));
        part.note(format!(
            "These columns are not read, as their headings are not known: {}.",
            header.unread.join(", ")
        ));
    }
    Ok(())
}

/// The row, if it is meant as a job. A job's name may start with `#` or be `Total`.
fn job_row(header: &Header, row: Row, notes: &mut LineNotes) -> Option<Row> {
    let Some(kind) = row.other_kind() else { return Some(row) };
    let is_job = |row: &Row| {
        Job { header, row, notes: &mut LineNotes::default(), defaults: &mut Vec::new() }.read().is_ok()
    };
    let has_owner = [Column::User, Column::Queue].into_iter().any(|column| {
        let cell = header.cell(&row, column);
        cell.contains(char::is_alphanumeric) && Some(cell) != row.filled().next()
    });
    match kind {
        OtherRow::Comment if !row.cell(0).starts_with("# ") && is_job(&row) => {
            notes.note(row.line, "It is read as a job whose name starts with #. To make it a comment, put a space after the #.");
            return Some(row);
        }
        OtherRow::Totals if has_owner && is_job(&row) => return Some(row),
        OtherRow::OneCell if is_job(&row) => return Some(row),
        OtherRow::OneCell => {
            // A line with a cell for each column is a job, even if one of them is wrong.
            let is_whole = |other: &Row| other.separator != b' ' && other.cells.len() == header.width.max(4);
            if let Some(other) = row.with_other_separators().find(|other| is_whole(other) || is_job(other)) {
                notes.note(
                    row.line,
                    "It uses a different separator from the header, and is read with that separator.",
                );
                return Some(other);
            }
            notes.warn(row.line, kind.why_left_out());
        }
        _ => notes.note(row.line, kind.why_left_out()),
    }
    None
}

struct Job<'a> {
    header: &'a Header,
    row: &'a Row,
    notes: &'a mut LineNotes,
    /// What has been assumed for the columns that the table lacks.
    defaults: &'a mut Vec<&'static str>,
}

impl Job<'_> {
    fn read(mut self) -> Result<(SubmitTime, App), Problem> {
        if self.row.cells.iter().skip(self.header.width).any(|cell| !cell.is_empty()) {
            let cause =
                "the row has more cells than the header; put quotes around a cell that holds the separator";
            return Err(fault(self.row.line, cause));
        }
        let time = self.submit_time()?;
        let duration_s = self.duration_s()?;
        let is_spark = SPARK_COLUMNS.into_iter().any(|column| !self.text(column).is_empty());
        let work = if is_spark { self.spark(duration_s)? } else { self.tasks(duration_s)? };
        let name = [self.text(Column::Name), self.text(Column::Id)].into_iter().find(|name| !name.is_empty());
        let app = App {
            name: privacy::name(name.unwrap_or("job"), ""),
            user: privacy::user(self.text(Column::User)),
            team: self.text(Column::Team).to_owned(),
            queue: self.queue()?,
            schedule: self.schedule()?,
            priority: self.count(Column::Priority)?.map(|priority| priority as i32),
            ..work
        };
        Ok((time, app))
    }

    fn text(&self, column: Column) -> &str {
        self.header.cell(self.row, column)
    }

    /// The cell of a column, parsed with its heading's unit, unless it is empty.
    fn parse<T>(
        &self,
        column: Column,
        parse: impl Fn(&str, Option<f64>) -> Parsed<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(heading) = self.header.heading(column).filter(|_| !self.text(column).is_empty()) else {
            return Ok(None);
        };
        let parsed = parse(self.text(column), heading.unit);
        parsed.map(Some).map_err(|cause| self.row.fault(&heading.text, heading.index, cause))
    }

    /// The value of the first of `columns` that has one, or else the default, which `assumption` words.
    fn or_default(
        &mut self,
        columns: &[Column],
        read: fn(&Self, Column) -> Result<Option<u32>, Problem>,
        (default, assumption): (u32, &'static str),
    ) -> Result<u32, Problem> {
        for column in columns {
            if let Some(value) = read(self, *column)? {
                return Ok(value);
            }
        }
        match columns.iter().find_map(|column| self.header.heading(*column)) {
            Some(heading) => {
                let message = format!("{} is empty, so it is assumed that {assumption}.", heading.text);
                self.notes.warn(self.row.line, &message);
            }
            None => self.assume(assumption),
        }
        Ok(default)
    }

    fn assume(&mut self, assumption: &'static str) {
        if !self.defaults.contains(&assumption) {
            self.defaults.push(assumption);
        }
    }

    fn count(&self, column: Column) -> Result<Option<u32>, Problem> {
        self.parse(column, |text, _| cells::count(text, self.row.separator))
    }

    fn memory_mb(&self, column: Column) -> Result<Option<u32>, Problem> {
        self.parse(column, |text, unit| cells::memory_mb(text, unit, self.row.separator))
    }

    fn schedule(&self) -> Result<String, Problem> {
        let text = cells::schedule(self.text(Column::Schedule));
        let Some(heading) = self.header.heading(Column::Schedule).filter(|_| !text.is_empty()) else {
            return Ok(String::new());
        };
        Schedule::parse(&text)
            .map(|_| text)
            .map_err(|cause| self.row.fault(&heading.text, heading.index, &cause))
    }

    fn relations(&self) -> Result<Relations, Problem> {
        let deadline = self.parse(Column::Deadline, |text, unit| match cells::means_nothing(text) {
            true => Ok(None),
            false => Deadline::parse(text, unit, self.row.separator).map(Some),
        })?;
        let depends_on = self.text(Column::DependsOn).to_owned();
        Ok(Relations { line: self.row.line, depends_on, deadline: deadline.flatten() })
    }

    fn submit_time(&mut self) -> Result<SubmitTime, Problem> {
        let column = if self.header.has(Column::Submit) { Column::Submit } else { Column::Date };
        if self.header.has(Column::Schedule) && self.text(column).is_empty() {
            return Ok(SubmitTime::Seconds(0.0));
        }
        let Some(heading) = self.header.heading(column) else {
            self.assume("submit_s is 0");
            return Ok(SubmitTime::Seconds(0.0));
        };
        let parse = |text: &str, unit| SubmitTime::parse(text, unit, self.row.separator);
        let time = self.parse(column, parse)?;
        match time.ok_or_else(|| fault(self.row.line, format!("{} is empty", heading.text)))? {
            SubmitTime::TimeOfDay(time_s) if column == Column::Submit && self.header.has(Column::Date) => {
                let on_date = |text: &str, _| parse(text, None)?.at(time_s);
                self.parse(Column::Date, on_date)?.ok_or_else(|| fault(self.row.line, "the job has no date"))
            }
            SubmitTime::Number(number)
                if column == Column::Submit && self.header.has(Column::Date) && number < 2400.0 =>
            {
                // A spreadsheet holds a time of day as a fraction of a day.
                if number >= 1.0 {
                    return Err(fault(
                        self.row.line,
                        format!("beside a date, write {} as a time such as 08:30", heading.text),
                    ));
                }
                let on_date = |text: &str, _| parse(text, None)?.at((number * 86_400.0).round());
                self.parse(Column::Date, on_date)?.ok_or_else(|| fault(self.row.line, "the job has no date"))
            }
            time => Ok(time),
        }
    }

    fn duration_s(&mut self) -> Result<u32, Problem> {
        let duration_s =
            self.parse(Column::Duration, |text, unit| cells::duration_s(text, unit, self.row.separator))?;
        let is_bare = cells::number(self.text(Column::Duration), self.row.separator, false).is_ok();
        if is_bare && self.header.heading(Column::Duration).is_some_and(|heading| heading.unit.is_none()) {
            self.notes.note(self.row.line, "Its duration has no unit, and is read as seconds.");
        }
        duration_s.ok_or_else(|| fault(self.row.line, "the job has no duration"))
    }

    fn queue(&self) -> Result<String, Problem> {
        let parse = |text: &str, _| match text.split('.').any(str::is_empty) || text.contains(',') {
            true => Err("a queue's name has no comma, and dots only between the parts of its path"),
            false => Ok(text.to_owned()),
        };
        Ok(self.parse(Column::Queue, parse)?.unwrap_or_default())
    }

    fn label(&self) -> Option<String> {
        Some(self.text(Column::Label).to_owned()).filter(|label| !label.is_empty())
    }

    fn tasks(&mut self, duration_s: u32) -> Result<App, Problem> {
        let tasks = self.or_default(&[Column::Tasks], Self::count, (1, "tasks is 1"))?;
        let memory_mb =
            self.or_default(&[Column::Memory], Self::memory_mb, (CONTAINER_MB, "memory_mb is 1024"))?;
        let vcores = self.or_default(&[Column::Vcores], Self::count, (1, "vcores is 1"))?;
        let am_mb =
            self.or_default(&[Column::AmMemory], Self::memory_mb, (CONTAINER_MB, "am_memory_mb is 1024"))?;
        let am = master(am_mb, self.count(Column::AmVcores)?.unwrap_or(1));
        let mut stage = stage(tasks, memory_mb, vcores, duration_s.into());
        stage.label = self.label();
        Ok(App { am, stages: vec![stage], ..App::default() })
    }

    /// Without a number of tasks, the duration is that of the whole job, in which all its cores are busy.
    fn spark(&mut self, duration_s: u32) -> Result<App, Problem> {
        use Column::{AmMemory, AmVcores, DriverCores, DriverMemory, ExecutorCores, ExecutorMemory};
        let executors = self.or_default(&[Column::Executors], Self::count, (2, "executors is 2"))?;
        let cores =
            self.or_default(&[ExecutorCores, Column::Vcores], Self::count, (1, "executor_cores is 1"))?;
        let executor_mb = self.or_default(
            &[ExecutorMemory, Column::Memory],
            Self::memory_mb,
            (1024, "executor_memory is 1g"),
        )?;
        let driver_mb =
            self.or_default(&[DriverMemory, AmMemory], Self::memory_mb, (1024, "driver_memory is 1g"))?;
        let mode = self.parse(Column::DeployMode, |text, _| cells::deploy_mode(text))?;
        if mode.is_none() {
            self.assume("deploy_mode is cluster");
        }
        let size = cells::spark_size;
        let settings = [
            (key::DEPLOY_MODE, Some(mode.unwrap_or("cluster").to_owned())),
            (key::DYNAMIC, Some("false".to_owned())),
            (key::INSTANCES, Some(executors.to_string())),
            (key::EXECUTOR_CORES, Some(cores.to_string())),
            (key::EXECUTOR_MEMORY, Some(size(executor_mb))),
            (key::EXECUTOR_OVERHEAD, self.memory_mb(Column::ExecutorOverhead)?.map(size)),
            (key::DRIVER_MEMORY, Some(size(driver_mb))),
            (
                key::DRIVER_CORES,
                self.count(DriverCores)?.or(self.count(AmVcores)?).map(|cores| cores.to_string()),
            ),
            ("spark.yarn.executor.nodeLabelExpression", self.label()),
        ];
        let properties: Properties =
            settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let stages = vec![match self.count(Column::Tasks)? {
            Some(count) => {
                SparkStage { count, duration_s: duration_s.max(1).into(), ..SparkStage::default() }
            }
            None => {
                self.notes.note(
                    self.row.line,
                    "It is a Spark job. Its executors are assumed to be busy for its whole run time, apart from start-up.",
                );
                work::waves(executors.saturating_mul(cores), duration_s.into()).0
            }
        }];
        let is_fitted = self.header.has(Column::Schedule) && self.text(Column::Tasks).is_empty();
        let spark = Some(Box::new(Spark { properties, stages, ..Spark::default() }));
        Ok(App { spark, work: if is_fitted { Work::Fitted } else { Work::Assumed }, ..App::default() })
    }
}
