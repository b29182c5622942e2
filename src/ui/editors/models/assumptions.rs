//! The choices of model for the whole scenario, and what the models assume.

use leptos::prelude::*;

use crate::editing::runs_fair;
use crate::nodes::ASSUMPTIONS;
use crate::ui::editors::form::{Form, Kind, Spec, stack};

const AM_LIMIT: Spec = Spec::new(
    "am_limit",
    "How the AM limit is counted",
    Kind::Choice(&[
        ("", "By resources (current Hadoop)"),
        ("apps-2.2", "By number of apps, after MAPREDUCE-3897"),
        ("apps-0.23", "By number of apps, before MAPREDUCE-3897"),
    ]),
)
.help("Up to Hadoop 2.6.0 the limit counted apps, regardless of the size of their ApplicationMasters.");
pub(super) const MONITOR: Spec = Spec::new(
    "memory_monitor",
    "Memory monitor",
    Kind::Choice(&[
        ("", "As in this version of Hadoop"),
        ("documented", "Kills containers over their memory limit"),
        ("yarn-11967", "Kills none by default (YARN-11967)"),
    ]),
)
.help("With the default settings, stock Hadoop 3.2 to 3.5.0 does not kill containers that exceed their memory limit.");

/// The choices of model for the whole scenario, and all that the models assume.
pub fn section(top: Form) -> AnyView {
    top.section("Older AM limits and model assumptions", &["am_limit"], |top| {
        let limit = top.when(|top| !runs_fair(&top.store.scenario.read()), |top| top.field(&AM_LIMIT));
        stack([limit].into_iter().chain(ASSUMPTIONS.map(|(part, _)| modelled(part))).collect())
    })
}

/// Says that `part`, one of [`ASSUMPTIONS`], is a model, and unfolds to what it assumes.
pub fn modelled(part: &'static str) -> AnyView {
    let text = ASSUMPTIONS.iter().find(|(name, _)| *name == part).map(|(_, text)| *text);
    view! {
        <details class="modelled">
            <summary><span class="badge">"modelled"</span>" "<span>{[part, ": model assumptions"].concat()}</span></summary>
            <p>{text}</p>
        </details>
    }
    .into_any()
}
