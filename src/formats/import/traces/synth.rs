//! The load simulator's SYNTH files, which describe jobs by distributions.

use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;

use super::{CONTAINER_MB, default_nodes, master, spread, stage};
use crate::formats::import::part::Part;
use crate::formats::import::submission::Submission;
use crate::formats::import::timeline::check_apps;
use crate::formats::privacy;
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::{App, Problem, Shape, Stage};

/// A mean and a standard deviation.
#[derive(Clone, Copy)]
struct Sample(f64, f64);

struct Task {
    count: Sample,
    time_s: Sample,
    memory_mb: Sample,
    vcores: Sample,
}

struct Class {
    like: App,
    tasks: Vec<Task>,
    /// A stream holds its containers for the job's whole time.
    stream_s: Option<Sample>,
}

struct Workload {
    classes: Weighted<Class>,
    /// The spans of time in which jobs arrive.
    spans_s: Weighted<(f64, f64)>,
}

/// Choices, each with the sum of the weights up to its own.
struct Weighted<T>(Vec<(f64, T)>);

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    part.format = "SYNTH workload";
    let file = values[0].object();
    let jobs = file.count("num_jobs")?.ok_or_else(|| file.fault("num_jobs", "is missing"))?;
    check_apps(jobs as usize)?;
    if let Some(nodes) = file.count("num_nodes")? {
        let per_rack = file.count("nodes_per_rack")?.unwrap_or(nodes).max(1);
        default_nodes(nodes, nodes.div_ceil(per_rack), part);
    }
    let workloads = Weighted::of(&file, "workloads", "workload_weight", &mut |entry| workload(entry, part))?;
    let mut random = Pcg32::seed_from_u64(file.number("rand_seed")?.unwrap_or(0.0) as i64 as u64);
    let mut stages = 0;
    for _ in 0..jobs {
        let workload = workloads.draw(&mut random);
        let (from_s, to_s) = *workload.spans_s.draw(&mut random);
        let at_s = from_s + (to_s - from_s) * random.random::<f64>();
        let class = workload.classes.draw(&mut random);
        stages += class.tasks.len();
        check_apps(stages / 4)?;
        part.apps.push(Submission::job(at_s.floor().max(0.0), class.draw(&mut random)));
    }
    part.note(
        "Its jobs are drawn from its distributions and its seed, but with a different random number \
        generator from the load simulator's.",
    );
    Ok(())
}

fn workload(entry: &Object, part: &mut Part) -> Result<Workload, Problem> {
    let queue = entry.text("queue_name").unwrap_or_default();
    let classes =
        Weighted::of(entry, "job_classes", "class_weight", &mut |class| Class::new(class, &queue, part))?;
    let mut spans_s =
        Weighted::of(entry, "time_distribution", "weight", &mut |point| Ok((point.needed("time")?, 0.0)))?;
    for index in 0..spans_s.0.len() {
        spans_s.0[index].1.1 = spans_s.0.get(index + 1).unwrap_or(&spans_s.0[index]).1.0;
    }
    Ok(Workload { classes, spans_s })
}

/// A class's maps and then its reduces, in either of the format's two notations.
fn tasks(class: &Object) -> Result<Vec<Task>, Problem> {
    let mut tasks = Vec::new();
    for task in class.objects("tasks") {
        let sample = |name, default| {
            Sample::of(&task.object(name), "val", "std", default)
                .map_err(|_| task.fault(name, "needs a number as its val"))
        };
        let (count, time_s) = (sample("count", None)?, sample("time", None)?);
        let (memory_mb, vcores) =
            (sample("max_memory", Some(CONTAINER_MB.into()))?, sample("max_vcores", Some(1.0))?);
        tasks.push((task.is("type", "reduce"), Task { count, time_s, memory_mb, vcores }));
    }
    for (letter, phase) in [("m", "map"), ("r", "reduce")] {
        let sample = |stem: String, default| {
            Sample::of(class, &format!("{stem}_avg"), &format!("{stem}_stddev"), default)
        };
        if class.has(&format!("{letter}tasks_avg")) {
            let (count, time_s) =
                (sample(format!("{letter}tasks"), None)?, sample(format!("{letter}time"), None)?);
            let memory_mb = sample(format!("{phase}_max_memory"), Some(CONTAINER_MB.into()))?;
            let vcores = sample(format!("{phase}_max_vcores"), Some(1.0))?;
            tasks.push((phase == "reduce", Task { count, time_s, memory_mb, vcores }));
        }
    }
    if tasks.is_empty() {
        return Err(class.value.fault("a job class has neither tasks nor mtasks_avg"));
    }
    tasks.sort_by_key(|(is_reduce, _)| *is_reduce);
    Ok(tasks.into_iter().map(|(_, task)| task).collect())
}

impl Class {
    fn new(class: &Object, queue: &str, part: &mut Part) -> Result<Self, Problem> {
        let tasks = tasks(class)?;
        if class
            .number("chance_of_reservation")?
            .or(class.object("reservation").number("val")?)
            .is_some_and(|chance| chance > 0.0)
        {
            part.not_simulated(
                "Reservations of future capacity, and their deadlines: such jobs run as ordinary ones.",
            );
        }
        let like = App {
            name: privacy::name(&class.text("class_name").unwrap_or("job".to_owned()), ""),
            user: privacy::user(&class.text("user_name").unwrap_or_default()),
            queue: queue.to_owned(),
            am: master(CONTAINER_MB, 1),
            ..App::default()
        };
        let stream_s = Sample::of(&class.object("duration"), "val", "std", None)
            .ok()
            .filter(|_| class.is("type", "stream"));
        Ok(Self { like, tasks, stream_s })
    }

    fn draw(&self, random: &mut Pcg32) -> App {
        let staged = |task: &Task| {
            let (count, memory_mb, vcores) =
                (task.count.draw(random), task.memory_mb.draw(random), task.vcores.draw(random));
            let Sample(mean_s, stddev_s) =
                self.stream_s.map_or(task.time_s, |time_s| Sample(time_s.draw(random).into(), 0.0));
            Stage {
                duration_spread: spread(Shape::Lognormal, stddev_s),
                ..stage(count, memory_mb.max(1), vcores.max(1), mean_s)
            }
        };
        App {
            stages: self.tasks.iter().map(staged).filter(|stage| stage.count > 0).collect(),
            ..self.like.clone()
        }
    }
}

impl Sample {
    fn of(owner: &Object, mean: &str, stddev: &str, default: Option<f64>) -> Result<Self, Problem> {
        let value = owner.number(mean)?.or(default).ok_or_else(|| owner.fault(mean, "is missing"))?;
        Ok(Self(value, owner.number(stddev)?.unwrap_or(0.0)))
    }

    /// A whole number from the log-normal distribution with this mean and deviation. Only a mean of 0 gives 0.
    fn draw(self, random: &mut Pcg32) -> u32 {
        let Self(mean, stddev) = self;
        if mean <= 0.0 {
            return 0;
        }
        let variance = libm::log(1.0 + (stddev / mean) * (stddev / mean));
        let normal: f64 = random.sample(StandardNormal);
        ((mean * libm::exp(normal * variance.sqrt() - variance / 2.0)).round() as u32).max(1)
    }
}

impl<T> Weighted<T> {
    fn of(
        owner: &Object,
        list: &str,
        weight: &str,
        read: &mut dyn FnMut(&Object) -> Result<T, Problem>,
    ) -> Result<Self, Problem> {
        let (mut choices, mut sum) = (Vec::new(), 0.0);
        for entry in owner.objects(list) {
            sum += entry.number(weight)?.unwrap_or(1.0).max(0.0);
            choices.push((sum, read(&entry)?));
        }
        if sum > 0.0 {
            Ok(Self(choices))
        } else {
            Err(owner.fault(list, &format!("needs an entry whose {weight} is above 0")))
        }
    }

    fn draw(&self, random: &mut Pcg32) -> &T {
        let last = self.0.len() - 1;
        let point = random.random::<f64>() * self.0[last].0;
        &self.0[self.0.partition_point(|(sum, _)| *sum <= point).min(last)].1
    }
}
