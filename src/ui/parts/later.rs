//! All that the first screen does without. It comes after the [`NEXT`] part, and so may rely on that.

use leptos::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{NEXT, Part};
use crate::scenario::link::{self, Link};
use crate::scenario::{Problem, Scenario};
use crate::ui::examples::Example;
use crate::ui::worker::looks::{Listing, Look};
use crate::ui::{Panel, Store, editors, findings, frame, lessons, plan, results, worker};

pub static LATER: Part<Later> = Part::new(|| {
    Box::pin(async {
        NEXT.load().await?;
        download().await.ok()
    })
});

pub struct Later {
    pub dialog: fn(Panel) -> AnyView,
    /// An editor other than the queues', by its tab.
    pub editor: fn(usize) -> AnyView,
    pub restructure: fn(editors::Desk, &str, editors::queues::Change),
    pub lesson_panel: fn() -> AnyView,
    pub answer_card: fn() -> AnyView,
    pub goals_card: fn() -> AnyView,
    pub comparison: fn() -> AnyView,
    pub inspector: fn() -> AnyView,
    pub round: fn() -> AnyView,
    pub tables: fn() -> AnyView,
    pub chart_table: fn(Signal<String>, Listing, Signal<Look>) -> AnyView,
    pub saving: results::Saving,
    pub save_scenario: fn(Store, &Scenario),
    /// Unlike the first load's reader, it says what is at fault.
    pub read_link: fn(&[u8]) -> Result<Link, Problem>,
    pub lessons: &'static [Example],
    pub jobs: &'static [worker::Entry],
}

static TABLE: Later = Later {
    dialog: frame::dialog,
    editor: editors::other_editor,
    restructure: editors::queues::restructure,
    lesson_panel: || lessons::LessonPanel().into_any(),
    answer_card: || plan::AnswerCard().into_any(),
    goals_card: || plan::GoalsCard().into_any(),
    comparison: || results::Comparison().into_any(),
    inspector: || results::Inspector().into_any(),
    round: || findings::PreemptionRound().into_any(),
    tables: || results::Tables().into_any(),
    chart_table: |title, listing, look| view! { <results::SheetTable title listing look /> }.into_any(),
    saving: results::SAVING,
    save_scenario: frame::save,
    read_link: link::read,
    lessons: lessons::ALL,
    jobs: worker::LATER_JOBS,
};

#[wasm_split(later, fallible)]
fn download() -> Result<&'static Later, SplitLoaderError> {
    Ok(&TABLE)
}
