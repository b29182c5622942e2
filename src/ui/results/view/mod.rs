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
mod toolbar;
mod tooltip;

use leptos::html;
use leptos::prelude::*;

pub use board::{Board, use_board};
pub use compare::CompareButton;
pub use glance::Glance;
pub use sheet::{SheetTable, plain_table};

use crate::ui::widgets::scaled;
use crate::ui::worker::looks::Listing;
use section::TableSection;

#[component]
pub fn Results() -> impl IntoView {
    let ruler = NodeRef::<html::Div>::new();
    let board = Board::provide(ruler);
    let current = board.runs.current;
    let has_failed = move || board.runs.has_failed();
    let state = move || match board.runs.is_drawn() {
        true => "done",
        false if has_failed() => "failed",
        false => "running",
    };
    let has_no_run = move || current.overview.read().is_none();
    let has_kills = Memo::new(move |_| current.overview.get().is_some_and(|overview| overview.kills > 0));
    let is_replay = Memo::new(move |_| !board.store.scenario.read().replay.is_empty());
    view! {
        <div class="results" data-run=state class:outdated=has_failed>
            <status::Notes />
            <crate::ui::plan::GoalsCard />
            <modelled::Notes />
            <div class="card timeline" style=("--gutter", move || scaled(board.axis.get().left_px()))>
                <div node_ref=ruler />
                <toolbar::Toolbar />
                <div hidden=has_no_run>
                    <charts::ClusterCharts />
                    <compare::Comparison />
                    <lists::QueueTracks />
                    <lists::AppBars />
                    <charts::NodesAtCursor />
                    <crate::ui::findings::PreemptionRound />
                </div>
            </div>
            <div class="card summary" hidden=has_no_run>
                <TableSection title="Summary by queue" listing=Listing::Summary note=SUMMARY_NOTE />
                <TableSection title="Waiting time by reason" listing=Listing::Waiting empty="No app waited." note=WAITING_NOTE />
                <modelled::Tables />
                {move || has_kills.get().then(|| view! { <TableSection title="Killed containers" listing=Listing::Kills /> })}
            </div>
            {move || is_replay.get().then(|| view! {
                <div class="card summary" hidden=has_no_run>
                    <TableSection title="Simulated against observed" listing=Listing::ObservedQueues note=OBSERVED_NOTE />
                    <crate::ui::import::Assumptions />
                    <TableSection title="Simulated against observed, by app" listing=Listing::ObservedApps />
                </div>
            })}
            <inspector::Inspector />
            <tooltip::Tooltip />
        </div>
    }
}

const SUMMARY_NOTE: &str = "A wait lasts from an app's submission to its first task; an app that has none yet counts \
    with its wait so far. Lost work is the memory that killed containers held, times how long they had run.";
const OBSERVED_NOTE: &str = "Medians. A wait lasts until the ApplicationMaster starts, which older clusters do not \
    report. Near counts the apps whose whole time is within 25%, or 10 s, of the observed one.";
const WAITING_NOTE: &str =
    "The time in which apps lacked a container that they had asked for, added up over apps.";
