//! The tables under the charts.

use leptos::prelude::*;

use super::section::TableSection;
use super::{modelled, use_results};
use crate::analysis::observed::is_reported;
use crate::ui::import::Assumptions;
use crate::worker::results::Listing;

const SUMMARY_NOTE: &str = "A wait lasts from an app's submission until its first task or executor gets a \
    container. An app that is still waiting counts with its wait so far. Lost work is the memory that \
    killed containers held, times how long they had run.";
const OBSERVED_NOTE: &str = "Median times. A wait lasts until the ApplicationMaster gets its container, \
    which older clusters do not report. The difference is in elapsed time. It measures the simulation's \
    error only while the scenario is as it was imported. After an edit, it also includes that edit's \
    effect.";
const WAITING_NOTE: &str = "The time for which apps had pending container requests, summed over the apps. “Fragmentation” means that \
     no single node had enough free resources.";

#[component]
pub fn Tables() -> impl IntoView {
    let results = use_results();
    let overview = results.runs.current.overview;
    let has_no_run = move || overview.read().is_none();
    let has_kills = Memo::new(move |_| overview.get().is_some_and(|overview| overview.kills > 0));
    let is_replay = Memo::new(move |_| {
        let scenario = results.store.scenario.read();
        !scenario.replay.is_empty() || scenario.apps.iter().any(is_reported)
    });
    view! {
        <div class="card summary" hidden=has_no_run>
            <TableSection title="Summary by queue" listing=Listing::Summary note=SUMMARY_NOTE />
            <TableSection title="Waiting time by reason" listing=Listing::Waiting empty="No app waited." note=WAITING_NOTE />
            <modelled::Tables />
            {move || has_kills.get().then(|| view! { <TableSection title="Killed containers" listing=Listing::Kills /> })}
        </div>
        {move || is_replay.get().then(|| view! {
            <div class="card summary" hidden=has_no_run>
                <TableSection title="Simulated against observed" listing=Listing::ObservedQueues note=OBSERVED_NOTE />
                <Assumptions />
                <TableSection title="Simulated against observed, by app" listing=Listing::ObservedApps />
            </div>
        })}
    }
}
