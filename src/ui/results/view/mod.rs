//! The components of the results.

mod board;
mod canvas;
mod charts;
mod compare;
mod gestures;
mod glance;
mod inspector;
mod lists;
mod modelled;
mod rows;
mod save;
mod section;
mod sheet;
mod status;
mod tables;
mod toolbar;
mod tooltip;

use leptos::html;
use leptos::prelude::*;

pub use board::{Board, use_board};
pub use compare::{CompareButton, Comparison};
pub use glance::Glance;
pub use inspector::Inspector;
pub use save::{SAVING, Saving};
pub use sheet::{SheetTable, plain_table};
pub use tables::Tables;

use crate::ui::later;
use crate::ui::plan::has_goals;
use crate::ui::widgets::scaled;

#[component]
pub fn Results() -> impl IntoView {
    let ruler = NodeRef::<html::Div>::new();
    let board = Board::provide(ruler);
    let current = board.runs.current;
    let has_failed = move || board.runs.has_failed();
    let state = move || match board.runs.is_drawn() {
        true if later::has_come() => "done",
        true => "charts",
        false if has_failed() => "failed",
        false => "running",
    };
    let has_no_run = move || current.overview.read().is_none();
    let store = board.store;
    let has_goals = Signal::derive(move || has_goals(&store.scenario.read()));
    let is_pinned = Signal::derive(move || store.pinned.read().is_some());
    let has_selection = Signal::derive(move || board.selection.read().is_some());
    view! {
        <div class="results" data-run=state class:outdated=has_failed>
            <status::Notes />
            {later::when(has_goals, |later| (later.goals_card)())}
            <modelled::Notes />
            <div class="card timeline" style=("--gutter", move || scaled(board.axis.get().left_px()))>
                <div node_ref=ruler />
                <toolbar::Toolbar />
                <div hidden=has_no_run>
                    <charts::ClusterCharts />
                    {later::when(is_pinned, |later| (later.comparison)())}
                    <lists::QueueTracks />
                    <lists::AppBars />
                    <charts::NodesAtCursor />
                    {later::when(false.into(), |later| (later.round)())}
                </div>
            </div>
            {later::or_else(Box::new(|later| (later.tables)()), Box::new(later::progress))}
            {later::when(has_selection, |later| (later.inspector)())}
            <tooltip::Tooltip />
        </div>
    }
}
