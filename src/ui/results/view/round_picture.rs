//! The picture of preemption: a bar for each queue, and the nodes with their marked containers.

use std::sync::Arc;

use leptos::prelude::*;

use super::ResultsState;
use super::canvas::wide_canvas;
use super::gestures::{ReadoutAt, hover, leave};
use super::section::legend;
use crate::analysis::why::{ResourceShares, RoundPicture, ShareBar, Sign};
use crate::scenario::units::plural;
use crate::ui::results::draw::nodes::{self, Layout};
use crate::ui::results::draw::signs;
use crate::ui::widgets::text;

pub fn round_picture(results: ResultsState, picture: Memo<RoundPicture>) -> AnyView {
    let layout =
        Memo::new(move |_| Layout::enlarged(picture.read().map.nodes.len(), results.axis.get().width_px));
    let canvas = wide_canvas(
        Signal::derive(move || layout.get().height_px),
        Arc::new(move |pen| {
            let (picture, layout) = (picture.get(), layout.get());
            nodes::draw(pen, &picture.map, layout, None);
            signs::draw(pen, &picture.map, layout, &picture.tags);
        }),
    );
    let readout: ReadoutAt = Arc::new(move |x, y| {
        let layout = layout.get();
        nodes::readout(&results.colors.read(), &picture.read().map, layout, x, y)
    });
    let bars = move || {
        let resources = &picture.read().resources;
        let list = |shares: &ResourceShares| {
            let bars: Vec<_> = shares.bars.iter().map(|bar| share_bar(results, bar, shares.whole)).collect();
            let title = (resources.len() > 1)
                .then(|| text("share-title small", &format!("Shares of {}", shares.name)));
            view! {
                {title}
                <ul class="share-bars" aria-label=format!("Each queue against its share of {}", shares.name)>{bars}</ul>
            }
        };
        resources.iter().map(list).collect::<Vec<_>>()
    };
    let has_other_resources = move || picture.read().resources.len() > 1;
    let left_out = move || {
        let RoundPicture { queues_left_out, nodes_left_out, .. } = *picture.read();
        let counts = [(queues_left_out, "other queue"), (nodes_left_out, "other node")].into_iter();
        let parts: Vec<_> =
            counts.filter(|part| part.0 > 0).map(|(count, noun)| plural(count as u64, noun)).collect();
        (!parts.is_empty()).then(|| format!("Not drawn: {}.", parts.join(" and ")))
    };
    view! {
        <div class="round-picture">
            <ul class="legend" aria-hidden="true">
                <li><i class="share-key held" />"Allocated"</li>
                <li><i class="share-key asked" />"Pending"</li>
                <li><i class="share-key due" />{move || if picture.read().is_fair { "Fair share" } else { "Ideal share" }}</li>
                <li hidden=move || picture.read().is_fair><i class="share-key guarantee" />"Guarantee"</li>
            </ul>
            {bars}
            <p class="muted small" hidden=move || !has_other_resources()>
                "The nodes are drawn by memory. One that has memory free may have run out of another resource."
            </p>
            <div
                class="round-nodes"
                role="img"
                aria-label=move || describe(&picture.read())
                on:pointermove=move |event| _ = hover(results, &readout, &event)
                on:pointerleave=move |event| leave(results, &event)
            >
                {canvas}
            </div>
            {legend(Memo::new(move |_| picture.with(|picture| signs::keys(&picture.map, &picture.tags))))}
            <p class="muted small chart-note">{left_out}</p>
        </div>
    }
    .into_any()
}

fn share_bar(results: ResultsState, bar: &ShareBar, whole: i64) -> AnyView {
    let across = |amount: i64| format!("{:.2}%", (amount as f64 / whole.max(1) as f64).min(1.0) * 100.0);
    let tick = |class: &'static str, amount: Option<i64>| {
        amount.map(|amount| view! { <i class=class style:left=across(amount) /> })
    };
    view! {
        <li style=("--color", results.store.queue_color(&bar.queue).to_string())>
            <span>{bar.name.clone()}</span>
            <div class="share-bar">
                <i class="asked" style:width=across(bar.used.saturating_add(bar.pending)) />
                <i class="held" style:width=across(bar.used) />
                {tick("guarantee", bar.guarantee)}
                {tick("due", bar.share)}
            </div>
            <small>{bar.figures.clone()}</small>
        </li>
    }
    .into_any()
}

/// What the map shows, for those who cannot see it.
fn describe(picture: &RoundPicture) -> String {
    let count = |is_so: fn(Sign) -> bool| picture.tags.iter().filter(|tag| is_so(tag.sign)).count();
    format!(
        "Containers on the nodes: {} marked, {} killed, {} granted in the freed room",
        count(|sign| matches!(sign, Sign::Marked { .. } | Sign::Killable)),
        count(|sign| sign == Sign::Killed),
        count(|sign| sign == Sign::Successor)
    )
}
