//! Answers as HTML: in the page, on paper, and in a file that loads nothing and has no script.

use super::escape::escape;
use super::{Block, Listing, Section};
use crate::analysis::accuracy::Accuracy;
use crate::scenario::{Scenario, units};

/// The rows of a table that are shown before the rest are folded away.
const FIRST_ROWS: usize = 40;

const HEAD: &str = concat!(
    r#"<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1"><title>Headroom plan</title><style>"#,
    include_str!("../../style/tokens.css"),
    include_str!("../../style/base.css"),
    include_str!("../../style/report.css"),
    r#"</style><body class="saved-report"><main>"#,
);

/// The way back from a report to its answers.
pub enum Reopen {
    Address(String),
    /// What goes after the page's address, where that is not known.
    Fragment(String),
    /// Why there is none.
    Not(String),
}

/// A whole file around a report.
pub fn document(report: &str) -> String {
    [HEAD, report, "</main>\n"].concat()
}

fn tag(name: &str, class: &str, text: &str) -> String {
    format!(r#"<{name} class="{class}">{}</{name}>"#, escape(text))
}

/// The answers first, then each one's charts and tables, what was assumed, and how well the replay matched. A row that
/// stands for a run has a button whose `data-run` is the section's place and the run's candidate.
pub fn report(today: &Scenario, sections: &[&Section], reopen: &Reopen) -> String {
    let title = if let [only] = sections { &only.title } else { "Capacity plan" };
    let nodes: u32 = today.node_groups.iter().map(|group| group.count).sum();
    let size = format!(
        "{}, {} in {}",
        units::plural(nodes, "node"),
        units::plural(today.app_count(), "app"),
        units::duration(today.duration_s)
    );
    let about = if today.name.is_empty() { size } else { format!("{} · {size}", today.name) };
    let mut html = format!(
        r#"<article class="stack plan-report"><div>{}{}</div>"#,
        tag("p", "muted", &about),
        tag("h3", "", title)
    );
    let callout = |section: &Section, body: String| {
        format!(r#"<div class="callout {}">{body}</div>"#, section.tone.class())
    };
    let details =
        |section: &Section| section.details.iter().map(|detail| tag("p", "", detail)).collect::<String>();
    let mut assumed = Vec::new();
    if let [only] = sections {
        html += &callout(only, tag("p", "headline", &only.headline) + &details(only));
    } else {
        html.extend(sections.iter().map(|section| {
            callout(section, tag("p", "small", &section.title) + &tag("p", "headline", &section.headline))
        }));
    }
    for (place, section) in sections.iter().enumerate() {
        if sections.len() > 1 {
            html +=
                &format!(r#"<div class="part">{}{}</div>"#, tag("h4", "", &section.title), details(section));
        }
        html.extend(section.blocks.iter().map(|shown| block(shown, place, true)));
        for sentence in &section.assumed {
            if !assumed.contains(&sentence) {
                assumed.push(sentence);
            }
        }
    }
    let items: String = assumed.into_iter().map(|sentence| tag("li", "", sentence)).collect();
    html +=
        &format!(r#"<div class="part small">{}<ul>{items}</ul></div>"#, tag("h4", "", "What was assumed"));
    html += &format!(
        r#"<div class="part small">{}{}</div>"#,
        tag("h4", "", "How well the replay matched"),
        tag("p", "", &accuracy(today))
    );
    html += &match reopen {
        Reopen::Address(address) => {
            let what = if sections.len() > 1 { "This report" } else { "This answer" };
            format!(
                r#"<p><a href="{}" target="_blank">{what} and its scenario, in Headroom</a></p>"#,
                escape(address)
            )
        }
        Reopen::Fragment(fragment) => {
            folded("To reopen it, put this after the address of Headroom's page", &tag("pre", "", fragment))
        }
        Reopen::Not(cause) => tag("p", "small muted", &format!("This report has no link. {cause}")),
    };
    html + "</article>"
}

fn accuracy(today: &Scenario) -> String {
    let Accuracy { error, summary, .. } = Accuracy::of(today, None);
    let is_observed = error.is_some() || today.apps.iter().any(|app| app.observed.is_some());
    let unchecked = if is_observed {
        ""
    } else {
        "No history was imported, so these times have not been checked against a real cluster's. "
    };
    [unchecked, &summary].concat()
}

fn folded(title: &str, body: &str) -> String {
    format!("<details>{}{body}</details>", tag("summary", "", title))
}

fn block(shown: &Block, section: usize, has_title: bool) -> String {
    let titled = |title: &str, body: String| match has_title {
        true => format!("<div>{}{body}</div>", tag("p", "figure-title", title)),
        false => folded(title, &body),
    };
    match shown {
        Block::Folded(inner) => block(inner, section, false),
        Block::Chart(chart) => chart.html(),
        Block::Band(plot, clock) => super::chart::band_html(plot, *clock),
        Block::Code(title, text) => {
            let copy = r#"<button type="button" class="button small screen-only" data-copy>Copy</button>"#;
            titled(title, format!(r#"<div class="code">{}{copy}</div>"#, tag("pre", "", text)))
        }
        Block::Table(listing) => {
            let (len, first) =
                (listing.rows.len(), table(listing, 0..FIRST_ROWS.min(listing.rows.len()), section));
            let rest = (len > FIRST_ROWS).then(|| {
                folded(
                    &units::plural((len - FIRST_ROWS) as u64, "more row"),
                    &table(listing, FIRST_ROWS..len, section),
                )
            });
            titled(&listing.title, first + &rest.unwrap_or_default())
        }
    }
}

fn table(listing: &Listing, rows: std::ops::Range<usize>, section: usize) -> String {
    let class = |column: usize| if listing.columns[column].1 { "number" } else { "" };
    let mut html = format!(
        r#"<div class="table-scroll" tabindex="0" role="group" aria-label="{}"><table class="table listing"><thead><tr>"#,
        escape(&listing.title)
    );
    for (column, (heading, _)) in listing.columns.iter().enumerate() {
        html += &format!(r#"<th scope="col" class="{}">{}</th>"#, class(column), escape(heading));
    }
    html += "</tr></thead><tbody>";
    for (run, cells) in &listing.rows[rows] {
        let name = escape(&cells[0]);
        html += &match run {
            Some(candidate) => {
                let numbers: String = candidate.iter().map(|number| format!(" {number}")).collect();
                format!(
                    r#"<tr><th scope="row"><button type="button" class="link" title="Open this run beside today's" data-run="{section}{numbers}">{name}</button></th>"#
                )
            }
            None => format!(r#"<tr><th scope="row">{name}</th>"#),
        };
        html.extend(cells.iter().enumerate().skip(1).map(|(column, cell)| tag("td", class(column), cell)));
        html += "</tr>";
    }
    html + "</tbody></table></div>"
}
