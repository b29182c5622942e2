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
mod time_chart;
mod toolbar;
mod tooltip;

use leptos::html;
use leptos::prelude::*;

pub use board::{Board, use_board};
pub use charts::NodesAtCursor;
pub use compare::{CompareButton, Comparison};
pub use gestures::Gestures;
pub use glance::Glance;
pub use inspector::Inspector;
pub use lists::{AppBars, QueueTracks};
pub use modelled::MonitorNote;
pub use save::{SAVING, Saving};
pub use sheet::{SheetTable, plain_table};
pub use tables::Tables;
pub use tooltip::Tooltip;

use crate::ui::parts::{self, LATER, NEXT};
use crate::ui::plan::has_goals;
use crate::ui::widgets::scaled;

#[component]
pub fn Results() -> impl IntoView {
    let ruler = NodeRef::<html::Div>::new();
    let board = Board::provide(ruler);
    let current = board.runs.current;
    let has_failed = move || board.runs.has_failed();
    let state = move || match board.runs.is_drawn() {
        true if LATER.has_come() => "done",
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
            {LATER.when(has_goals, |later| (later.goals_card)())}
            {NEXT.view(|next| (next.monitor_note)())}
            <div class="card timeline" style=("--gutter", move || scaled(board.axis.get().left_px()))>
                <div node_ref=ruler />
                <toolbar::Toolbar />
                <div hidden=has_no_run>
                    <charts::ClusterCharts />
                    {LATER.when(is_pinned, |later| (later.comparison)())}
                    {NEXT.view(|next| (next.further_charts)())}
                    {LATER.view(|later| (later.round)())}
                </div>
            </div>
            {LATER.or_else(|later| (later.tables)(), parts::progress)}
            {LATER.when(has_selection, |later| (later.inspector)())}
            {NEXT.view(|next| (next.tooltip)())}
        </div>
    }
}
