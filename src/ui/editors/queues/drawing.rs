//! The picture of the hierarchy. It is one control: the focus stays on it while cells come and go.

use leptos::html;
use leptos::prelude::*;

use super::actions::ask_for_name;
use super::layout::{Cell, Divider, Part, ROW_PX};
use super::pointer::{Drag, Pointer};
use super::scene::Scene;
use crate::config::edit::{Mode, ROOT};
use crate::scenario::{Place, Severity, units};
use crate::ui::editors::desk::after_frames;
use crate::ui::editors::pools::totals;
use crate::ui::editors::target::matches;
use crate::ui::widgets::watch_width;

pub fn drawing(scene: Scene) -> AnyView {
    let Scene { desk, layout, width_px, .. } = scene;
    let (frame, canvas) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    let pointer = Pointer { scene, drag: RwSignal::new(None) };
    let scroll_px = RwSignal::new(0.0);
    watch_width(frame, width_px);
    // A drag holds indices of queues, which another hierarchy does not share.
    Effect::new(move || {
        desk.outline.track();
        pointer.drag.set(None);
    });
    keep_selection_in_view(scene, frame);
    let faults = Memo::new(move |_| faults(scene));
    let is_in_view = move |cell: &Cell| {
        cell.right() >= scroll_px.get() - 200.0 && cell.left <= scroll_px.get() + width_px.get() + 200.0
    };
    let cells = move || {
        let is_wanted = |cell: &&Cell| is_in_view(cell) || cell.queue == desk.queue.get();
        layout
            .read()
            .cells
            .iter()
            .filter(is_wanted)
            .map(|cell| view_cell(scene, cell.within(scroll_px.get(), width_px.get()), &faults.read()))
            .collect_view()
    };
    let dividers = move || {
        let can_be_dragged =
            |divider: &&Divider| is_in_view(&divider.after) && pointer.grip(**divider, 0.0).is_some();
        layout
            .read()
            .dividers
            .iter()
            .filter(can_be_dragged)
            .map(|divider| mark("divider", Cell { width: 0.0, ..divider.after }))
            .collect_view()
    };
    let on_key = move |event: web_sys::KeyboardEvent| match pointer.drag.get() {
        Some(_) if event.key() == "Escape" => pointer.release(false),
        Some(_) => event.stop_propagation(),
        None => scene.on_key(&event),
    };
    view! {
        <div
            class="queue-drawing"
            node_ref=frame
            role="tree"
            tabindex="0"
            aria-label="Queues"
            aria-orientation="horizontal"
            aria-describedby="queue-hint"
            aria-activedescendant=move || layout.read().cell_of(desk.queue.get()).map(|cell| format!("queue-{}", cell.queue))
            on:keydown=on_key
            on:blur=move |_| desk.store.end_merge()
            on:scroll=move |event| scroll_px.set(event_target::<web_sys::Element>(&event).scroll_left().into())
        >
            <div
                class="queue-canvas"
                class:resizing=move || matches!(*pointer.drag.read(), Some(Drag::Divider { .. }))
                node_ref=canvas
                style:width=move || px(layout.read().width)
                style:height=move || px(layout.read().rows as f64 * ROW_PX)
                on:pointerdown=move |event| _ = canvas.get().map(|canvas| pointer.press(&event, &canvas))
                on:pointermove=move |event| _ = canvas.get().map(|canvas| pointer.carry(&event, &canvas))
                on:pointerup=move |_| pointer.release(true)
                on:pointercancel=move |_| pointer.release(false)
                on:dblclick=move |_| if desk.outline.read().queues[desk.queue.get()].children.is_empty() { ask_for_name() } else { scene.toggle_zoom() }
            >
                {cells}
                {dividers}
                {move || carried(pointer)}
            </div>
        </div>
    }
    .into_any()
}

fn px(length: f64) -> String {
    format!("{length:.1}px")
}

fn keep_selection_in_view(scene: Scene, frame: NodeRef<html::Div>) {
    Effect::new(move |_| {
        let (queue, frame) = (scene.desk.queue.get(), frame.get()?);
        untrack(|| scene.uncover(queue));
        after_frames(
            1,
            Box::new(move || {
                let cell =
                    scene.layout.try_read_untracked().and_then(|layout| layout.cell_of(queue).copied());
                let (left, width) = (f64::from(frame.scroll_left()), f64::from(frame.client_width()));
                if let Some(cell) = cell.filter(|cell| {
                    cell.width < width && (cell.left < left || cell.right() > left + width + 1.0)
                }) {
                    frame.set_scroll_left((cell.left + (cell.width - width) / 2.0) as i32);
                }
            }),
        );
        Some(())
    });
}

/// For each queue, the worst problem among its own keys, and the worst at or below it.
fn faults(scene: Scene) -> Vec<[Option<Severity>; 2]> {
    let outline = scene.desk.outline.read();
    let mut faults = vec![[None; 2]; outline.queues.len()];
    for problem in
        scene.desk.store.problems.read().iter().filter(|problem| problem.severity <= Severity::Warning)
    {
        let Place::Property(key) = &problem.place else { continue };
        let Some((queue, _)) = outline.owner(key) else { continue };
        faults[queue][0].get_or_insert(problem.severity);
        for above in outline.lineage(queue).skip(1) {
            faults[above][1].get_or_insert(problem.severity);
        }
    }
    faults
}

fn view_cell(scene: Scene, cell: Cell, faults: &[[Option<Severity>; 2]]) -> impl IntoView + use<> {
    let Scene { desk, .. } = scene;
    let (outline, sought) = (desk.outline.read(), scene.viewport.sought.read());
    let entry = &outline.queues[cell.queue];
    let is_queue = cell.part == Part::Queue;
    let (class, name, amount, fault) = match cell.part {
        Part::Queue => ("queue", entry.name.clone(), capacity_text(scene, cell.queue), faults[cell.queue][0]),
        Part::Hidden => {
            let hidden = outline.subtree(cell.queue).len() - 1;
            (
                "queue hidden",
                format!("+{}", units::count(hidden as u64)),
                String::new(),
                faults[cell.queue][1],
            )
        }
        Part::Unclaimed => ("queue unclaimed", String::new(), "free".to_owned(), None),
    };
    let (tone, fault) = match fault {
        Some(Severity::Warning) => (" faulty warning", ", has a warning"),
        Some(_) => (" faulty danger", ", has an error"),
        None => ("", ""),
    };
    let is_dimmed = is_queue && !matches(&entry.path, sought.trim());
    let color =
        (is_queue && entry.children.is_empty() && !is_dimmed).then(|| desk.store.queue_color(&entry.path));
    let description = is_queue.then(|| format!("{}, {amount}{fault}", entry.path));
    let is_unfolded = move || scene.layout.read().cell_of(cell.queue + 1).is_some();
    let when_queue = |text: String| is_queue.then_some(text);
    view! {
        <div
            class=[class, tone, if cell.width < 40.0 { " narrow" } else { "" }].concat()
            id=when_queue(format!("queue-{}", cell.queue))
            role=is_queue.then_some("treeitem")
            aria-hidden=(!is_queue).then_some("true")
            aria-label=when_queue(format!("{name} {amount}{fault}"))
                        aria-selected=when_queue((cell.queue == desk.queue.get()).to_string())
            aria-expanded=(is_queue && !entry.children.is_empty()).then(|| is_unfolded().to_string())
            title=description
            data-path=when_queue(entry.path.clone())
            {..leptos::attr::custom::custom_attribute("aria-level", when_queue((entry.depth + 1).to_string()))}
            style:left=px(cell.left)
            style:top=px(cell.row as f64 * ROW_PX)
            style:width=px(cell.width)
            style:background-color=color.map(|color| color.to_string()).unwrap_or_default()
            style:color=color.map(|color| color.ink().to_string()).unwrap_or_default()
        >
            <span class="queue-text"><b>{name.clone()}</b>" "<small>{amount.clone()}</small></span>
        </div>
    }
}

/// A queue's capacity as it is written; for root, the memory that there is to share.
fn capacity_text(scene: Scene, queue: usize) -> String {
    let amount = scene.capacities.read()[queue].memory();
    let text = match amount.mode {
        _ if queue == ROOT => {
            units::memory(totals::memory_mb(&scene.desk.store.scenario.read(), &scene.desk.label.read()))
        }
        Mode::Percent => units::number(amount.value, 2) + "%",
        Mode::Weight => units::number(amount.value, 2) + "w",
        Mode::Absolute => units::memory(amount.value as i64),
    };
    if scene.desk.outline.read().creates_children(queue) { text + " · auto" } else { text }
}

fn mark(class: &'static str, cell: Cell) -> impl IntoView {
    view! { <div class=class aria-hidden="true" style:left=px(cell.left) style:top=px(cell.row as f64 * ROW_PX) style:width=px(cell.width) /> }
}

/// Where a dragged queue would land, and a label at the pointer that says so.
fn carried(pointer: Pointer) -> Option<impl IntoView> {
    let Some(Drag::Queue { queue, at: Some((x, y)), landing, .. }) = pointer.drag.get() else { return None };
    let outline = pointer.scene.desk.outline.read();
    let mut text = outline.queues.get(queue)?.name.clone();
    text.extend(landing.and_then(|landing| Some(format!(" → {}", outline.queues.get(landing.parent)?.name))));
    let (width, height) = pointer.scene.layout.with(|layout| (layout.width, layout.rows as f64 * ROW_PX));
    Some(view! {
        {landing.map(|landing| mark("landing", landing.mark))}
        <div class="carried" aria-hidden="true" style:left=px(x.min(width - 60.0).max(60.0)) style:top=px(y.min(height).max(28.0))>{text}</div>
    })
}
