//! The teacher's table of the links that students have handed in.

use std::sync::Arc;

use leptos::prelude::*;

use super::progress::use_lesson;
use crate::analysis::homework::{Mark, Marks, Verdict, csv, questions};
use crate::scenario::Scenario;
use crate::scenario::units::plural;
use crate::ui::runs::use_runs;
use crate::ui::widgets::{Dialog, Field, download, file_name, page_address, text, unique_id};
use crate::worker::lesson::MarkHomework;
use crate::worker::{RequestHandle, Status};

/// What the teacher has pasted. It outlives the dialog, but not the page, since it holds students' names.
#[derive(Clone, Copy, Default)]
pub struct PastedLinks(RwSignal<String>);

/// The rows that have been marked so far, and how many there will be. `request` gives the homework and the links.
pub fn marked(request: impl Fn() -> (Arc<Scenario>, String) + 'static) -> RwSignal<(Vec<Marks>, usize)> {
    let (runs, rows) = (use_runs(), RwSignal::new((Vec::new(), 0)));
    let has_crashed = Memo::new(move |_| matches!(*runs.current.status.read(), Status::Crashed(_)));
    // The effect's value is the job, which is cancelled when it is replaced or disposed of.
    Effect::new(move |_: Option<Option<RequestHandle>>| {
        let (assignment, links) = request();
        if has_crashed.get() {
            return None;
        }
        rows.set((Vec::new(), 0));
        runs.begin(&MarkHomework(assignment, links), move |answer, _| {
            if let Some((marks, total)) = answer {
                rows.try_update(|rows| {
                    rows.0.push(marks);
                    rows.1 = total;
                });
            }
        })
    });
    rows
}

pub fn verdict_badge(verdict: Verdict) -> AnyView {
    let class = match verdict {
        Verdict::Right | Verdict::Done => "badge good",
        Verdict::Answered => "badge",
        Verdict::NotAllowed => "badge danger",
        Verdict::Wrong | Verdict::NotDone | Verdict::NotAnswered | Verdict::NotCounted => "badge warning",
    };
    view! { <span class=class>{verdict.title()}</span> }.into_any()
}

#[component]
pub fn MarkingDialog() -> impl IntoView {
    let course = use_lesson();
    let close = move || course.store.panel.set(None);
    let assignment = Arc::new(untrack(|| course.as_it_begins()));
    let Some(lesson) = assignment.lesson.clone().filter(|lesson| lesson.homework.is_some()) else {
        let advice = "Open your own copy of the homework first, from its link, its file or your recent work. \
            Each student's link is checked against that copy.";
        return view! { <Dialog title="Mark homework" on_close=close><p>{advice}</p></Dialog> }.into_any();
    };
    let (PastedLinks(pasted), id) = (expect_context(), unique_id());
    let (name, titles, is_student_copy) =
        (assignment.name.clone(), questions(&lesson), lesson.is_student_copy());
    let rows = marked(move || (assignment.clone(), pasted.get()));
    let is_finished = move || rows.with(|(rows, total)| !rows.is_empty() && rows.len() == *total);
    let save = move |_| {
        download(
            &file_name(&format!("marks {name}"), "csv"),
            "text/csv",
            csv(&lesson, &rows.read_untracked().0),
        )
    };
    let footer = view! {
        <button type="button" class="button" disabled=move || !is_finished() on:click=save>"Save as CSV"</button>
        <button type="button" class="button primary" on:click=move |_| close()>"Done"</button>
    };
    let status = progress_words(pasted, rows);
    let help = "Any text will do: one link on each line, a column of a spreadsheet, or whole mails.";
    view! {
        <Dialog title="Mark homework" on_close=close wide=true footer=footer.into_any()>
            <p>
                "Each student's answers and values are run against the homework that is open. "
                "A right prediction and a finished task earn one point each."
            </p>
            {is_student_copy.then(|| text("callout warning", "This is the students' copy, which has no right answers. Open your own copy to mark predictions too."))}
            <Field id=id.clone() label="Links handed in" help>
                <textarea
                    class="pasted-links"
                    rows="4"
                    wrap="off"
                    spellcheck="false"
                    aria-describedby=format!("{id}-notes")
                    id=id.clone()
                    prop:value=pasted
                    on:input=move |event| pasted.set(event_target_value(&event))
                />
            </Field>
            <p role="status">{status}</p>
            {table(titles, rows)}
        </Dialog>
    }
    .into_any()
}

fn progress_words(pasted: RwSignal<String>, rows: RwSignal<(Vec<Marks>, usize)>) -> Signal<String> {
    let runs = use_runs();
    let links = Memo::new(move |_| crate::scenario::find_links(&pasted.read()).len());
    Signal::derive(move || {
        let (done, unmarked) =
            rows.with(|(rows, _)| (rows.len(), rows.iter().filter(|row| row.marks.is_empty()).count()));
        match (links.get(), runs.current.status.get()) {
            (0, _) if pasted.read().trim().is_empty() => String::new(),
            (0, _) => "There is no link in this text.".to_owned(),
            (total, Status::Crashed(cause)) if done < total => {
                format!("Link {} could not be run. {cause}", done + 1)
            }
            (total, _) if done < total => format!("Checking link {} of {total}…", done + 1),
            (total, _) if unmarked == 0 => format!("Marked {}.", plural(total as u64, "link")),
            (total, _) => {
                format!(
                    "Marked {} of {}. The table says what is wrong with the rest.",
                    total - unmarked,
                    plural(total as u64, "link")
                )
            }
        }
    })
}

fn table(titles: Vec<String>, rows: RwSignal<(Vec<Marks>, usize)>) -> AnyView {
    let columns = titles.len();
    let keyed = move || rows.read().0.iter().cloned().enumerate().collect::<Vec<_>>();
    let key = |(index, marks): &(usize, Marks)| (*index, marks.fragment.clone(), marks.notes.clone());
    view! {
        <div class="table-scroll" tabindex="0" role="group" aria-label="Marks" hidden=move || rows.read().0.is_empty()>
            <table class="table marks">
                <thead>
                    <tr>
                        <th scope="col">"Student"</th>
                        <th scope="col" class="number">"Points"</th>
                        {titles.into_iter().map(|title| view! { <th scope="col">{title}</th> }).collect_view()}
                    </tr>
                </thead>
                <tbody><For each=keyed key=key children=move |(index, marks)| row(index, marks, columns) /></tbody>
            </table>
        </div>
    }
    .into_any()
}

fn row(index: usize, marks: Marks, columns: usize) -> AnyView {
    let lines =
        |class: &'static str, lines: &[String]| lines.iter().map(|line| text(class, line)).collect_view();
    let name = if marks.student.is_empty() { "No name".to_owned() } else { marks.student.clone() };
    let name = match marks.fragment.is_empty() {
        true => name.into_any(),
        false => view! { <a href=page_address(&marks.fragment) target="_blank" title="Open their work in a new tab">{name}</a> }.into_any(),
    };
    let cell =
        |mark: &Mark| view! { <td>{verdict_badge(mark.verdict)}{lines("muted small", &mark.details)}</td> };
    let (notes, cells) = match marks.marks.is_empty() {
        true => (
            None,
            view! { <td colspan=(columns + 1).to_string()>{lines("problem warning", &marks.notes)}</td> }
                .into_any(),
        ),
        false => {
            let points = format!("{} of {}", marks.points(), marks.most_points());
            let cells =
                view! { <td class="number">{points}</td> {marks.marks.iter().map(cell).collect_view()} };
            (Some(lines("problem warning small", &marks.notes)), cells.into_any())
        }
    };
    view! { <tr><th scope="row"><span class="muted">{format!("{}. ", index + 1)}</span>{name}{notes}</th>{cells}</tr> }.into_any()
}
