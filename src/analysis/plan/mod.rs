//! Goals, and the search for the cheapest cluster that meets them.
//!
//! A [`Search`] only decides what to try. Whoever drives it runs each [`Trial`] through the [`Space`], on as
//! many threads or workers as there are, and hands the results back in order. The other questions are each a
//! [`study::Study`].

mod assess;
mod bottlenecks;
mod bounds;
pub mod carry_over;
pub mod chance;
mod clusters;
mod conditions;
mod cost;
mod critical_path;
mod deadlines;
mod due_run;
pub mod forecast;
mod goal_run;
mod goals;
mod growth;
pub mod inquiry;
pub mod instance_types;
pub mod lateness;
mod loss;
pub mod margin;
mod problems;
pub mod questions;
pub mod removal;
mod search;
pub mod sizing;
mod space;
pub mod study;
pub mod tuning;
mod vary;
mod wording;

pub use assess::{Assessment, Assessor, GoalRange, WorstLoss, assess, seeds};
pub use clusters::describe_candidates;
pub use conditions::{grow, is_random};
pub use deadlines::{due_runs, read_shared_times, shared_times};
pub use due_run::DueRun;
pub use goal_run::{
    GoalRun, has_open_deadline, judge, judge_within, needed_duration_s, reaching_deadlines, run_past_end,
    suggested_goals, with_run_time_goal,
};
pub use goals::{GoalResult, goals_of, latest_app, read_goals};
pub use problems::problems;
pub use search::{Progress, Search, Tried};
pub use space::{Candidate, Space, Trial};
pub use vary::vary;
pub use wording::{
    NOT_SIZED, changes, describe, describe_conditions, dollars, explain, goals_met, show, show_cost,
    show_range,
};
