//! The lessons that come with the page, the panel that plays any lesson, and the editor that writes one.

pub mod queue_rows;

cfg_if::cfg_if! {
    if #[cfg(target_arch = "wasm32")] {
        mod clicker;
        mod control;
        mod editor;
        mod hand_in;
        mod marking;
        mod menus;
        mod panel;
        mod progress;
        mod queue_tree;
        mod step;
        mod typing;

        pub use {
            editor::TeachDialog,
            marking::MarkingDialog,
            menus::LessonsMenu,
            panel::LessonPanel,
            progress::LessonProgress,
            queue_tree::QueueTree,
        };

        /// Provides what the lessons' components share, and listens to a clicker.
        pub fn provide() {
            leptos::prelude::provide_context(marking::PastedLinks::default());
            clicker::listen(LessonProgress::provide());
        }
    }
}

use super::examples::{Example, example};

/// So many lessons, from the first, make a class of one hour.
pub const IN_A_CLASS: usize = 4;

/// The lesson that covers the Capacity Scheduler in one sitting.
pub const OVERVIEW: &str = "capacity-scheduler";

/// In the order in which they build on each other.
pub const ALL: &[Example] = &[
    example!(
        "guarantees",
        "Guarantees, borrowing and maximums",
        "What a queue's capacity guarantees, and how idle memory is shared"
    ),
    example!("preemption", "Getting it back: waiting or preemption", "What each preemption setting does"),
    example!(
        "user-limit",
        "The queue stuck at 10%",
        "How the user limit holds a queue back on an idle cluster"
    ),
    example!(
        "masters",
        "A queue full of ApplicationMasters",
        "How they deadlock a queue, and the limit that prevents it"
    ),
    example!("vcores", "When vcores count", "Resource calculators, and minimum and maximum allocations"),
    example!("enforcement", "YARN reserves nothing", "How NodeManagers enforce memory and CPU"),
    example!("node-sizes", "m4.xlarge beside m4.2xlarge", "How containers fit on nodes of two sizes"),
    example!(
        "many-users",
        "Many users in one queue",
        "User limits, fair ordering, and preemption within a queue"
    ),
    example!("planning", "Plan a cluster", "Where a spreadsheet goes wrong, and what a lost node costs"),
    example!(
        "two-schedulers",
        "The same two teams under both schedulers",
        "Weights and capacities, and what a migration must keep"
    ),
    example!(
        "capacity-scheduler",
        "Capacities, user limits and preemption",
        "How the three decide together who gets memory"
    ),
];
