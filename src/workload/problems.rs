//! What is wrong in the settings of Spark, MapReduce, Tez and Flink apps.

use super::properties::PropertyReader;
use super::{flink, mapreduce, parts, spark, tez};
use crate::config::Config;
use crate::scenario::{Place, Problem, Properties, Scenario, Severity, Tez};

/// A generated file repeats its mistakes, so no more than this many of each kind are listed.
const LISTED: usize = 50;

/// The problems of each framework's properties, errors first. `config` is the scheduler's, if that loads.
pub fn problems(scenario: &Scenario, config: Option<&Config>) -> Vec<Problem> {
    let (mut errors, mut notes) = (Vec::new(), Vec::new());
    for (index, app) in scenario.apps.iter().enumerate() {
        let mut check =
            |field,
             properties: &Properties,
             read: fn(&mut PropertyReader) -> Option<(&'static str, &'static str)>| {
                let mut reader = PropertyReader::new(properties);
                let conflict = read(&mut reader).map(|(key, message)| (key, message.to_owned()));
                let place = |key: &str| Place::Field(format!("apps[{index}].{field}.properties.{key}"));
                let found = reader.errors.into_iter().chain(conflict).take(LISTED - errors.len());
                errors.extend(found.map(|(key, message)| Problem::error(place(key), message)));
                let unread = properties
                    .keys()
                    .filter(|key| !reader.read.contains(&key.as_str()))
                    .take(LISTED - notes.len());
                notes.extend(unread.map(|key| {
                    Problem::new(
                        Severity::NotSimulated,
                        place(key),
                        "this key has no effect on the simulation",
                    )
                }));
            };
        if let Some(spark) = &app.spark {
            check("spark", &spark.properties, spark_conflict);
        }
        if let Some(job) = &app.mapreduce {
            check("mapreduce", &job.properties, mapreduce_conflict);
        }
        if let Some(job) = &app.flink {
            check("flink", &job.properties, |reader| flink::Settings::read(reader).conflict());
        }
        if let Some(session) = &app.tez {
            check("tez", &session.properties, |reader| tez::Settings::read(reader).conflict());
            errors.extend(pause_past_timeout(index, session).filter(|_| errors.len() < LISTED));
        }
    }
    errors.dedup();
    errors.extend(config.into_iter().flat_map(|config| undefined_resources(scenario, config)).take(LISTED));
    errors.extend(notes);
    errors
}

/// Hive would open a new session for a query after such a pause, and that is another app.
fn pause_past_timeout(index: usize, session: &Tez) -> Option<Problem> {
    let timeout_s = tez::Settings::new(&session.properties).session_timeout_s?;
    let query = session.queries.iter().position(|query| query.pause_s >= timeout_s)?;
    let message = format!(
        "Tez ends a session that is idle for {timeout_s} s ({}), so give this query an app of its own",
        tez::key::SESSION_TIMEOUT_S
    );
    Some(Problem::error(Place::Field(format!("apps[{index}].tez.queries[{query}].pause_s")), message))
}

/// YARN passes over a resource that it has no type for, so such containers are placed as if they needed none.
fn undefined_resources(scenario: &Scenario, config: &Config) -> impl Iterator<Item = Problem> {
    scenario.apps.iter().enumerate().filter_map(move |(index, app)| {
        let (field, properties) = match (&app.spark, &app.mapreduce) {
            (Some(spark), _) => ("spark", &spark.properties),
            (_, Some(job)) => ("mapreduce", &job.properties),
            _ => return None,
        };
        properties.keys().find(|key| key.contains(".resource."))?;
        let mut names = parts(app).into_iter().flat_map(|part| part.resources.into_keys());
        let name = names.find(|name| config.resource_kind(name).is_none())?;
        let message = format!(
            "it asks for {name}, which is not in yarn.resource-types, so YARN sets none aside for it"
        );
        Some(Problem::new(
            Severity::Warning,
            Place::Field(format!("apps[{index}].{field}.properties")),
            message,
        ))
    })
}

/// The key and the cause, if Spark would refuse its settings taken together.
fn spark_conflict(reader: &mut PropertyReader) -> Option<(&'static str, &'static str)> {
    let settings = spark::Settings::read(reader);
    if settings.slots == 0 {
        return Some((spark::key::TASK_CPUS, "a task needs more cores than an executor has"));
    }
    let dynamic = settings.dynamic?;
    if settings.initial > dynamic.max {
        return Some((
            spark::key::MAX_EXECUTORS,
            "this is below the minimum or the initial number of executors",
        ));
    }
    (dynamic.ratio == 0.0 || dynamic.ratio > 1.0)
        .then_some((spark::key::RATIO, "this must be above 0 and at most 1"))
}

fn mapreduce_conflict(reader: &mut PropertyReader) -> Option<(&'static str, &'static str)> {
    let settings = mapreduce::Settings::read(reader);
    (settings.slow_start > 1.0)
        .then_some((mapreduce::key::SLOW_START, "this must be a fraction of the maps, from 0 to 1"))
}
