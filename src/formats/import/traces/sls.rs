//! The jobs of Hadoop's scheduler load simulator.

use super::{CONTAINER_MB, Tasks, default_nodes, master};
use crate::formats::import::part::Part;
use crate::formats::import::submission::{AppId, Submission};
use crate::formats::import::timeline::check_apps;
use crate::formats::privacy;
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::{App, Problem};

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    part.format = "SLS jobs";
    let (mut jobs, mut apps, mut stages) = (Vec::new(), 0usize, 0usize);
    for job in values.iter().map(|value| value.object()) {
        if let Some(nodes) = job.count("num.nodes")? {
            default_nodes(nodes, job.count("num.racks")?.unwrap_or(1), part);
            continue;
        }
        let (app, copies) = (app(&job, part)?, job.count("job.count")?.unwrap_or(1).max(1) as usize);
        apps = apps.saturating_add(copies);
        stages = stages.saturating_add(copies.saturating_mul(app.stages.len()));
        // Copies multiply stages too, so an app of many counts as several.
        check_apps(apps.max(stages / 4))?;
        let id = job.text("job.id").filter(|_| copies == 1).and_then(|id| AppId::parse(&id));
        let at_s = job.needed("job.start.ms")?.max(0.0) / 1000.0;
        jobs.push((Submission { id, ..Submission::job(at_s, app) }, copies));
    }
    part.apps = jobs.into_iter().flat_map(|(job, copies)| std::iter::repeat_n(job, copies)).collect();
    Ok(())
}

fn app(job: &Object, part: &mut Part) -> Result<App, Problem> {
    // A stream's containers are asked for again and again until the job ends.
    let is_stream = job.is("am.type", "stream") || job.is("yarn.sls.am.type", "stream");
    let stream_ms =
        job.number("job.end.ms")?.zip(job.number("job.start.ms")?).map(|(end, start)| end - start);
    let stream_ms = stream_ms.filter(|ms| is_stream && *ms > 0.0);
    let mut tasks = Tasks::default();
    for task in job.objects("job.tasks") {
        let size = (
            task.count("container.memory-mb")?.unwrap_or(CONTAINER_MB),
            task.count("container.vcores")?.unwrap_or(1),
        );
        let duration_ms = stream_ms.map_or_else(|| duration_ms(&task), Ok)?;
        tasks.add(
            task.is("container.type", "reduce"),
            size,
            task.count("count")?.unwrap_or(1),
            duration_ms / 1000.0,
        );
        if task.number("container.request.delay")?.is_some_and(|delay| delay > 0.0) {
            part.not_simulated("container.request.delay: a stage asks for all its containers at once.");
        }
        if task.is("container.execution.type", "OPPORTUNISTIC") {
            part.not_simulated("Opportunistic containers: they run as guaranteed ones.");
        }
    }
    Ok(App {
        name: privacy::name(&job.text("job.id").unwrap_or("job".to_owned()), ""),
        user: privacy::user(&job.text("job.user").unwrap_or("default".to_owned())),
        queue: job.text("job.queue.name").unwrap_or_default(),
        am: master(job.count("am.memory-mb")?.unwrap_or(CONTAINER_MB), job.count("am.vcores")?.unwrap_or(1)),
        stages: tasks.stages(part),
        ..App::default()
    })
}

fn duration_ms(task: &Object) -> Result<f64, Problem> {
    let span = task
        .number("container.end.ms")?
        .zip(task.number("container.start.ms")?)
        .map(|(end, start)| end - start);
    let duration_ms = task.number("container.duration.ms")?.or(task.number("duration.ms")?).or(span);
    let cause =
        "a task needs a time above 0: container.duration.ms, or container.start.ms and container.end.ms";
    duration_ms.filter(|ms| *ms > 0.0).ok_or_else(|| task.value.fault(cause))
}
