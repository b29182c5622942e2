//! The most that Headroom takes. Input past a limit is refused by name, before memory is taken.

use super::{Place, Problem, Properties, Seconds, units};

/// Nodes in all groups together.
pub const NODES: u32 = 20_000;
/// Queues, parents included.
pub const QUEUES: usize = 5_000;
/// Levels of queues below root.
pub const QUEUE_DEPTH: usize = 32;
/// Node labels.
pub const LABELS: usize = 1_000;
/// Queues times node labels.
pub const QUEUE_LABELS: usize = 250_000;
/// Apps, with each series counted in full.
pub const APPS: u32 = 1_000_000;
/// Simulated time: 31 days.
pub const DURATION_S: Seconds = 31 * 86_400;
/// The start of an ApplicationMaster, its hold, or the launch of a container: a day.
pub const DELAY_S: Seconds = 86_400;
/// One file, unless it is history, which is read as a stream.
pub const FILE_BYTES: usize = 256 << 20;
/// What one compressed file or archive may inflate to, with all that is in it.
pub const INFLATED_BYTES: u64 = 16 << 30;
/// What a link may inflate to.
pub const LINK_BYTES: usize = 16 << 20;
/// The containers at which a run stops and shows what it has.
pub const CONTAINERS: u64 = if cfg!(target_arch = "wasm32") { 30_000_000 } else { 300_000_000 };
/// The name of one app or group, or an app's user, queue or label.
pub const NAME_BYTES: usize = 16 << 10;
/// The names of all apps and nodes together, with each series and group counted in full. It is also the
/// limit on the paths of all queues together.
pub const ALL_NAMES_BYTES: usize = 256 << 20;
/// The seeds under which a plan is tried.
pub const SEEDS: u32 = 100;
/// The seeds under which a scenario is run to find the chance of missing its goals.
pub const TRIALS: u32 = 10_000;
/// The factor by which a plan's work may grow.
pub const GROWTH: u32 = 1_000;
/// The months of a forecast.
pub const FORECAST_MONTHS: u32 = 120;
/// The combinations of count, type, autoscaling and spot share that a plan allows one group.
pub const GROUP_CHOICES: u64 = 100_000;
/// The values of one setting in a sweep.
pub const SWEEP_VALUES: usize = 100;
/// The points of a sweep.
pub const SWEEP_POINTS: usize = 900;
/// Any one size, count or time: Java's largest `int`. The sum of two fits a `u32`.
pub const NUMBER: u32 = i32::MAX as u32;

/// Refuses a file of this many bytes if it is too large, so that it need not be read.
pub fn check_file(bytes: u64) -> Result<(), Problem> {
    if bytes <= FILE_BYTES as u64 {
        return Ok(());
    }
    Err(Problem::error(Place::Whole, format!("the file is over the limit of {} MB", FILE_BYTES >> 20)))
}

pub(super) fn check_apps(apps: u64) -> Result<(), Problem> {
    at_most(Place::Field("apps".to_owned()), apps, APPS.into(), "apps")
}

/// Refuses properties that list too many queues, or nest them too deep.
pub fn check_queues(properties: &Properties) -> Result<(), Problem> {
    let (mut queues, mut path_bytes) = (0, 0);
    let mut unvisited = vec![("yarn.scheduler.capacity.root".to_owned(), 0)];
    while let Some((prefix, depth)) = unvisited.pop() {
        let key = format!("{prefix}.queues");
        let Some(list) = properties.get(&key) else { continue };
        for child in list.split(',').map(str::trim).filter(|child| !child.is_empty()) {
            queues += 1;
            path_bytes += prefix.len() + child.len();
            let cause = if queues > QUEUES {
                format!("there are more queues than the limit of {}", units::count(QUEUES as u64))
            } else if path_bytes > ALL_NAMES_BYTES {
                format!("the paths of the queues are together over the limit of {} MB", ALL_NAMES_BYTES >> 20)
            } else if depth == QUEUE_DEPTH {
                format!("queues are nested deeper than the limit of {QUEUE_DEPTH}")
            } else {
                unvisited.push((format!("{prefix}.{child}"), depth + 1));
                continue;
            };
            return Err(Problem::error(Place::Property(key), cause));
        }
    }
    Ok(())
}

pub(super) fn at_most(place: Place, count: u64, limit: u64, things: &str) -> Result<(), Problem> {
    if count <= limit {
        return Ok(());
    }
    Err(Problem::error(
        place,
        format!("{} {things} are over the limit of {}", units::count(count), units::count(limit)),
    ))
}
