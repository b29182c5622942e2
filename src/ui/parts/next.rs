//! What the first screen still lacks when its first chart is drawn.

use leptos::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::Part;
use crate::analysis::effects::Effects;
use crate::config::{Checked, Config};
use crate::scenario::{Place, Scenario};
use crate::sim;
use crate::ui::editors::{self, queues};
use crate::ui::{findings, results, worker};

pub static NEXT: Part<Next> = Part::new(|| Box::pin(async { download().await.ok() }));

pub struct Next {
    pub findings: fn() -> AnyView,
    pub further_charts: fn() -> AnyView,
    pub gesture: fn(results::Gestures, &web_sys::Event),
    pub tooltip: fn() -> AnyView,
    pub monitor_note: fn() -> AnyView,
    pub queue_finder: fn(queues::Scene) -> AnyView,
    pub queue_actions: fn(queues::Scene) -> AnyView,
    pub queue_form: fn(queues::Scene) -> AnyView,
    /// Whether a text holds what is searched for. It takes Unicode's tables of case.
    pub matches: fn(&str, &str) -> bool,
    pub check: fn(&Scenario) -> Checked,
    pub reveal: fn(editors::Desk, Place),
    pub effects: fn(&Config, &Scenario) -> Effects,
    pub problems: fn() -> AnyView,
    pub jobs: &'static [worker::Entry],
}

static TABLE: Next = Next {
    findings: || findings::Findings().into_any(),
    further_charts: || (results::QueueTracks(), results::AppBars(), results::NodesAtCursor()).into_any(),
    gesture: results::Gestures::take,
    tooltip: || results::Tooltip().into_any(),
    monitor_note: || results::MonitorNote().into_any(),
    queue_finder: queues::toolbar::above,
    queue_actions: queues::toolbar::below,
    queue_form: queues::details::form,
    matches: editors::target::matches,
    check: sim::check,
    reveal: editors::Desk::reveal,
    effects: Effects::new,
    problems: editors::problems::list,
    jobs: worker::NEXT_JOBS,
};

#[wasm_split(next, fallible)]
fn download() -> Result<&'static Next, SplitLoaderError> {
    Ok(&TABLE)
}
