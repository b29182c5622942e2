//! The line that the ResourceManager writes when an app has ended. It has what the `apps` reply has.

use std::collections::BTreeMap;

use crate::formats::import::replay;
use crate::formats::import::submission::{AppId, Detail, Submission, Times, whole_seconds};
use crate::formats::privacy;
use crate::scenario::{App, ApplicationMaster, Framework, Observed};

pub struct Summary {
    pub id: AppId,
    app: App,
    started_ms: u64,
    launched_ms: Option<u64>,
    pub finished_ms: u64,
    /// The tasks' containers that it lost to preemption, and the time for which all that it lost had been held.
    pub preempted_tasks: u32,
    pub preempted_mb_s: u64,
}

/// `key=value` between commas. A backslash escapes a comma, an equals sign or itself.
fn fields(line: &str) -> BTreeMap<String, String> {
    let (mut fields, mut key, mut text, mut letters) = (BTreeMap::new(), None, String::new(), line.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next()),
            '=' if key.is_none() => key = Some(std::mem::take(&mut text)),
            ',' => _ = fields.entry(key.take().unwrap_or_default()).or_insert(std::mem::take(&mut text)),
            _ => text.push(letter),
        }
    }
    fields.entry(key.unwrap_or_default()).or_insert(text);
    fields
}

impl Summary {
    pub fn parse(line: &str) -> Option<Self> {
        let fields = fields(line);
        let text = |key: &str| fields.get(key).map_or("", String::as_str);
        let number = |key: &str| text(key).parse::<i64>().ok().map(|number| number.max(0) as u64);
        let count = |key: &str| u32::try_from(number(key).unwrap_or(0)).unwrap_or(0);
        let started_ms = number("startTime").filter(|ms| *ms > 0)?;
        let finished_ms = number("finishTime")?.max(started_ms);
        let launched_ms = number("launchTime").filter(|ms| (started_ms..=finished_ms).contains(ms));
        // The last of the three tells that the line is not cut off within the others.
        let (memory_mb_s, vcore_s, _) =
            (number("memorySeconds")?, number("vcoreSeconds")?, number("preemptedAMContainers")?);
        let since_start_s = |ms: u64| whole_seconds((ms - started_ms) as f64 / 1000.0);
        let preempted_tasks = count("preemptedNonAMContainers");
        let preempted_mb_s = number("preemptedMemorySeconds").unwrap_or(0);
        let mut stage = replay::unshaped_stage(memory_mb_s as f64, vcore_s as f64);
        stage.label = Some(text("applicationNodeLabel").to_owned())
            .filter(|label| !label.is_empty() && !label.starts_with('<'));
        let name = [text("name"), text("appId")].into_iter().find(|name| !name.is_empty())?;
        let app = App {
            name: privacy::name(name, text("appMasterHost")),
            user: privacy::user(text("user")),
            queue: text("queue").to_owned(),
            am: ApplicationMaster { vcores: 1, ..ApplicationMaster::default() },
            stages: vec![stage],
            admitted: true,
            observed: Some(Observed {
                wait_s: launched_ms.map(since_start_s),
                elapsed_s: Some(since_start_s(finished_ms)),
                memory_mb_s,
                preempted: preempted_tasks.saturating_add(count("preemptedAMContainers")),
                preempted_mb_s,
                framework: Framework::of_type(text("applicationType")),
                ..Observed::default()
            }),
            ..App::default()
        };
        let id = AppId::parse(text("appId"))?;
        Some(Self { id, app, started_ms, launched_ms, finished_ms, preempted_tasks, preempted_mb_s })
    }

    pub fn submission(self) -> Submission {
        let times = Times {
            submitted_ms: Some(self.started_ms),
            am_granted_ms: self.launched_ms,
            finished_ms: Some(self.finished_ms),
            ..Times::default()
        };
        let detail = Detail::Finished { until_s: self.finished_ms as f64 / 1000.0 };
        Submission {
            id: Some(self.id),
            detail,
            times,
            ..Submission::job(self.started_ms as f64 / 1000.0, self.app)
        }
    }
}
