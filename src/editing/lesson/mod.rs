//! What taking a lesson and writing one do to a scenario.

mod choices;
mod controls;
mod field_titles;
mod homework;
mod names;
mod navigation;

pub use choices::follow_answer;
pub use controls::{changes_beyond_controls, set_control, solve};
pub use field_titles::field_unit;
pub use homework::{PATTERN_TITLES, check_edit, forbidden_changes, hand_in, keep_predictions, skipped_task};
pub use names::{check_pattern, check_setting, own_title, setting_title};
pub use navigation::{Position, as_it_begins, begin, go_to, recorded_work, step_start};
