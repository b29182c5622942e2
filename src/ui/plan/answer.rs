//! What a study came to, finished or stopped.

use super::row::Row;
use super::search::PlanSearch;
use super::settings::label;
use super::verdict::{Verdict, verdict};
use crate::analysis::plan::inquiry::{Inquiry, Question};
use crate::analysis::plan::{Tried, changes, goals_of, grow, questions};
use crate::report::{Listing, Section, assumptions, met, tightest};
use crate::scenario::link::Link;
use crate::scenario::{Goal, Scenario};

pub struct Answer {
    pub inquiry: Inquiry,
    pub verdict: Verdict,
    /// For a search: the plans or the nearest, today's, and then all else that ran to the end. Otherwise,
    /// the cases or the points in their order.
    pub rows: Vec<Row>,
    /// So many rows, from the first, make the main table.
    pub listed: usize,
    /// Whether it was stopped before its end.
    pub is_stopped: bool,
}

impl Answer {
    pub fn new(study: PlanSearch) -> Self {
        let (rows, listed) = if study.search.is_some() { of_search(&study) } else { of_list(&study) };
        Self {
            verdict: verdict(&study, &rows),
            is_stopped: !study.is_done(),
            inquiry: study.inquiry,
            rows,
            listed,
        }
    }

    pub fn goals(&self) -> &[Goal] {
        goals_of(&self.inquiry.asked)
    }

    /// For a row of a search: its nodes, and the settings in which it differs from today.
    pub fn lines(&self, row: &Row) -> Vec<String> {
        let Inquiry { space, today, asked, .. } = &self.inquiry;
        match space {
            None => Vec::new(),
            Some(_) if row.candidate.is_empty() => changes(today, today),
            Some(space) => changes(asked, &space.scenario(&row.candidate)),
        }
    }

    /// The scenario to open for a row. Growth or a loss that sets the row apart is made part of it, to be seen.
    pub fn scenario(&self, row: &Row) -> Result<Scenario, String> {
        let mut scenario = self.inquiry.scenario(&row.candidate)?;
        let Some(mut plan) = scenario.plan.take() else { return Ok(scenario) };
        if self.inquiry.today.plan.as_ref().is_some_and(|today| today.growth != plan.growth) {
            grow(&mut scenario, &plan);
            plan.growth.clear();
        }
        if self.inquiry.question == Question::Losses {
            grow(&mut scenario, &plan);
            if let Some(loss) = &row.assessment.worst_loss {
                scenario.seed = loss.seed;
                for (group, events) in scenario.node_groups.iter_mut().zip(&loss.events) {
                    group.events.clone_from(events);
                }
            }
            (plan.growth, plan.nodes_down, plan.group_down) = Default::default();
        }
        scenario.plan = Some(plan);
        Ok(scenario)
    }

    /// What its figures rest on.
    pub fn assumptions(&self) -> Vec<String> {
        let mut asked =
            Scenario { duration_s: self.inquiry.today.duration_s, ..Scenario::clone(&self.inquiry.asked) };
        let is_of_losses = self.inquiry.question == Question::Losses;
        asked
            .plan
            .iter_mut()
            .filter(|_| is_of_losses)
            .for_each(|plan| (plan.nodes_down, plan.group_down) = (0, None));
        let losses = is_of_losses.then(|| crate::report::LOSS_MOMENTS.to_owned());
        losses.into_iter().chain(assumptions(&asked)).collect()
    }

    /// It, as a part of a report. A row's run is its place.
    pub fn section(&self) -> Section {
        let Verdict { tone, headline, details } = &self.verdict;
        let mut section = Section::new(self.inquiry.question.title(), *tone, headline.clone());
        let mut listing = Listing::new(
            "What was simulated",
            &["Case", "#Cost per month", "#Goals met", "#Smallest margin"],
        );
        for (place, row) in (0..).zip(&self.rows).take(if self.listed > 0 { self.listed } else { usize::MAX })
        {
            let lines = self.lines(row).join("; ");
            let name = if lines.is_empty() { row.name.clone() } else { format!("{}: {lines}", row.name) };
            let cells = vec![
                name,
                row.show_cost(),
                met(self.goals(), &row.assessment),
                tightest(self.goals(), &row.assessment),
            ];
            listing.push(Some(&vec![place]), cells);
        }
        section.table(listing);
        Section { details: details.clone(), assumed: self.assumptions(), ..section }
    }

    /// Which cluster `shown` is, if it is not the one that a search's headline is about.
    pub fn caption(&self, shown: &Scenario) -> Option<String> {
        let first = self.rows.first().filter(|_| self.inquiry.space.is_some())?;
        let is_shown = |row: &Row| self.scenario(row).is_ok_and(|scenario| scenario == *shown);
        if *shown == *self.inquiry.today && !is_shown(first) {
            return Some("The charts below show today's cluster.".to_owned());
        }
        let lines = changes(&self.inquiry.asked, shown).join("; ");
        (!is_shown(first)).then(|| format!("The charts below show another candidate, with {lines}."))
    }

    /// What the report's link opens: this answer, and a search's first row beside today's or else today's alone.
    /// A link answers its question afresh, so that of a stopped search holds only the plan that was found.
    pub fn link(&self) -> Link {
        // A lesson would begin again on whichever cluster the link opens.
        let today = self.inquiry.today.with_lesson(None);
        let first = self.rows.first().filter(|_| self.inquiry.space.is_some());
        let plan = first.and_then(|row| Some(self.scenario(row).ok()?.with_lesson(None)));
        let mut link = match plan.filter(|plan| *plan != today) {
            Some(plan) => Link { pinned: Some(today), ..plan.into() },
            None => today.into(),
        };
        let has_question = !(self.is_stopped && self.inquiry.space.is_some());
        link.view.question = has_question.then(|| self.inquiry.question.asked(link.pinned.is_some()));
        link
    }
}

fn of_search(study: &PlanSearch) -> (Vec<Row>, usize) {
    let Some(search) = &study.search else { return (Vec::new(), 0) };
    let again = |candidate: &[u32]| study.others.iter().find(|tried| tried.candidate == candidate);
    let plans = (1..).zip(search.plans());
    let mut rows: Vec<_> = plans.map(|(number, tried)| Row::new(format!("Plan {number}"), tried)).collect();
    if let Some(nearest) = search.nearest().filter(|_| rows.is_empty()) {
        rows.push(Row::new("The closest".to_owned(), again(&nearest.candidate).unwrap_or(nearest)));
    }
    rows.extend(again(&[]).map(|today| Row::new("Today".to_owned(), today)));
    let listed = rows.len();
    for tried in search.tried().iter().chain(&study.others) {
        if rows[..listed].iter().all(|row| row.candidate != tried.candidate) {
            rows.push(Row::new(format!("Candidate {}", rows.len() - listed + 1), tried));
        }
    }
    (rows, listed)
}

fn of_list(study: &PlanSearch) -> (Vec<Row>, usize) {
    let Inquiry { question, cases, today, .. } = &study.inquiry;
    let labels: Vec<_> = question.axes().iter().map(|(name, _)| label(today, name)).collect();
    let row = |tried: &Tried| match cases.get(tried.candidate[0] as usize) {
        Some(case) => Row {
            stranded: (*question == Question::Executors)
                .then(|| questions::stranded_by_executors(&case.scenario))
                .flatten(),
            ..Row::new(case.label.clone(), tried)
        },
        None => {
            let settings = labels.iter().zip(study.inquiry.settings(&tried.candidate));
            let parts: Vec<_> = settings.map(|(label, (_, value))| format!("{label} = {value}")).collect();
            Row::new(parts.join(", "), tried)
        }
    };
    let rows: Vec<_> = study.others.iter().map(row).collect();
    let listed = if matches!(question, Question::Losses | Question::Executors) { rows.len() } else { 0 };
    (rows, listed)
}
