//! The kinds of container that an app asks for, whatever describes it.

use super::{mapreduce, spark};
use crate::config::{Config, Resources};
use crate::nodes::Role;
use crate::scenario::{App, Uses};

/// One kind of container, as it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub role: Role,
    pub memory_mb: u32,
    pub vcores: u32,
    pub label: Option<String>,
    pub uses: Option<Uses>,
}

impl Part {
    /// The size that it is granted while a large enough node is live, unless it is above the maximum allocation.
    pub fn granted(&self, config: &Config) -> Option<Resources> {
        let (asked, most) =
            (Resources::new(self.memory_mb.into(), self.vcores.into()), &config.maximum_allocation);
        asked
            .each_fits_in(most)
            .then(|| config.calculator.normalize(&asked, &config.minimum_allocation, most))
    }
}

/// An app's ApplicationMaster, and then each kind of task that it has.
pub fn parts(app: &App) -> Vec<Part> {
    let am_uses = app.am_uses.as_deref().copied();
    if let Some(spark) = &app.spark {
        let settings = spark::Settings::new(&spark.properties);
        let part = |role, jvm: spark::Jvm, uses| Part {
            role,
            memory_mb: jvm.memory_mb(),
            vcores: jvm.cores,
            label: jvm.label,
            uses,
        };
        return vec![
            part(Role::Master, settings.master, am_uses),
            part(Role::Executor, settings.executor, spark.uses),
        ];
    }
    if let Some(job) = &app.mapreduce {
        let settings = mapreduce::Settings::new(&job.properties);
        let part = |role, task: mapreduce::Task, uses| Part {
            role,
            memory_mb: task.memory_mb,
            vcores: task.vcores,
            label: task.label,
            uses,
        };
        let mut parts = vec![part(Role::Master, settings.master, am_uses)];
        parts.extend((job.maps.count > 0).then(|| part(Role::Map, settings.map, job.maps.uses)));
        parts.extend((job.reduces.count > 0).then(|| part(Role::Reduce, settings.reduce, job.reduces.uses)));
        return parts;
    }
    let master = Part {
        role: Role::Master,
        memory_mb: app.am.memory_mb,
        vcores: app.am.vcores,
        label: app.am.label.clone(),
        uses: am_uses,
    };
    let stages = (0..).zip(&app.stages).map(|(index, stage)| Part {
        role: Role::Stage(index),
        memory_mb: stage.memory_mb,
        vcores: stage.vcores,
        label: stage.label.clone(),
        uses: stage.uses.as_deref().copied(),
    });
    [master].into_iter().chain(stages).collect()
}
