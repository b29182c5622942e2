//! The planner's answers in words, tables and charts, and the report that gathers them. The terminal, the page and
//! a saved file all show the same [`Section`].

mod answerer;
mod ask;
mod assumptions;
mod chance;
mod chart;
mod costs;
mod escape;
mod forecast;
mod goals;
pub mod html;
mod lateness;
mod methods;
mod removal;
mod section;
mod single_run;
mod sizing;
mod tone;
mod topic;
mod tuning;

pub use answerer::Answerer;
pub use ask::{Ask, Trials};
pub use assumptions::{LOSS_MOMENTS, assumptions};
pub use chance::chance_title;
pub use chart::{Bar, Chart};
pub use forecast::{Order, orders};
pub use goals::{met, miss, tightest};
pub use section::{Block, Listing, NO_RESULT, STOPPED, Section};
pub use sizing::{sizing_command, sizing_section};
pub use tone::Tone;
pub use topic::Topic;
