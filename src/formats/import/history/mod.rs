//! What really ran on a cluster: Spark's event logs, MapReduce's history files and the ResourceManager's logs.

pub(super) mod mapreduce;
mod record;
mod resource_manager;
pub mod spark;
mod spark_log;

use std::collections::BTreeMap;
use std::io::BufRead;

use memchr::memmem;
pub use record::Record;
pub(super) use spark_log::SparkLog;

use super::member::Member;
use super::part::Part;
use super::pools::MEMORY_KEY;
use super::submission::AppId;
use crate::scenario::{Place, Problem, Properties};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    SparkLog,
    JobHistory,
    ResourceManagerLog,
}

/// The kind of history that a file is, by its first bytes.
pub(super) fn kind(head: &[u8]) -> Option<Kind> {
    let start = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    // The log may have lost its first lines, or have been through a tool that puts in spaces.
    let names_event = |at: usize| {
        let value =
            head[at + 7..].trim_ascii_start().strip_prefix(b":").unwrap_or_default().trim_ascii_start();
        value.starts_with(b"\"SparkListener") || value.starts_with(b"\"org.apache.spark.")
    };
    if start.starts_with(b"Avro-Json") || start.starts_with(b"Avro-Binary") {
        Some(Kind::JobHistory)
    } else if start.starts_with(b"{\"Event\":") || memmem::find_iter(head, b"\"Event\"").any(names_event) {
        Some(Kind::SparkLog)
    } else {
        head.split(|byte| *byte == b'\n')
            .any(resource_manager::is_own_line)
            .then_some(Kind::ResourceManagerLog)
    }
}

/// The files that can be understood only together with others. Each has a place among the members.
#[derive(Default)]
pub(super) struct History {
    jobs: Vec<(usize, mapreduce::Summary)>,
    job_settings: BTreeMap<AppId, (usize, Properties)>,
    resource_manager: resource_manager::Log,
    first_of_resource_manager: Option<usize>,
}

impl History {
    pub fn read(&mut self, kind: Kind, name: &str, input: impl BufRead, members: &mut Vec<Member>) {
        let part = match kind {
            Kind::SparkLog => {
                let mut log = SparkLog::default();
                log.read("The file", input);
                log.finish()
            }
            Kind::JobHistory => mapreduce::read(input).map(|job| {
                self.jobs.push((members.len(), job.summary()));
                Default::default()
            }),
            Kind::ResourceManagerLog => self.resource_manager.read(input).inspect(|_| {
                self.first_of_resource_manager.get_or_insert(members.len());
            }),
        };
        members.push(Member::Read(name.to_owned(), part.map(Box::new)));
    }

    /// Tells whether the file is a job's `_conf.xml`.
    pub fn read_job_settings(&mut self, name: &str, bytes: &[u8], members: &mut Vec<Member>) -> bool {
        let Some(settings) = mapreduce::settings::of_job(name, bytes) else { return false };
        members.push(match settings {
            Ok((id, properties)) => {
                self.job_settings.insert(id, (members.len(), properties));
                Member::of_format(name, "MapReduce job configuration")
            }
            Err(problem) => Member::Read(name.to_owned(), Err(problem)),
        });
        true
    }

    pub fn finish(self, members: &mut [Member]) {
        let mut unused: BTreeMap<_, _> =
            self.job_settings.iter().map(|(id, (place, _))| (*id, *place)).collect();
        for (place, job) in self.jobs {
            let settings =
                job.id().and_then(|id| self.job_settings.get(&id)).map(|(_, settings)| settings.clone());
            job.id().and_then(|id| unused.remove(&id));
            members[place].set(Ok(job.into_record(settings).into_part("MapReduce history file")));
        }
        for place in unused.into_values() {
            let cause =
                "it holds the settings of one MapReduce job, whose .jhist file is not among the files";
            members[place].set(Err(Problem::error(Place::Whole, cause)));
        }
        if let Some(Member::Read(_, Ok(part))) =
            self.first_of_resource_manager.map(|place| &mut members[place])
        {
            self.resource_manager.finish(part);
        }
    }
}

/// Leaves to the logs only what no other file says of the cluster, and the nodes only to the log that shows the
/// most. Tells whether its nodes are those of the import.
pub(super) fn choose_hints(parts: &mut [(&str, Part)]) -> bool {
    let is_told = |tells: fn(&Part) -> bool| parts.iter().any(|(_, part)| !part.is_history && tells(part));
    let has_nodes = is_told(|part| !part.pools.is_empty() || !part.partition_sizes.is_empty());
    let has_size = is_told(|part| {
        part.entries.iter().filter_map(|entry| entry.pair()).any(|(key, _)| key == MEMORY_KEY)
    });
    let has_platform = is_told(|part| part.platform.is_some());
    let has_version = has_platform || is_told(|part| part.hadoop_version.is_some());
    let total_mb = |part: &Part| {
        part.pools.iter().map(|pool| u64::from(pool.count) * u64::from(pool.memory_mb.max(1))).sum::<u64>()
    };
    let with_nodes = (0..parts.len()).filter(|index| !has_nodes && !parts[*index].1.pools.is_empty());
    let largest = with_nodes.max_by_key(|index| total_mb(&parts[*index].1));
    for (index, (_, part)) in parts.iter_mut().enumerate().filter(|(_, (_, part))| part.is_history) {
        part.pools.retain(|_| Some(index) == largest);
        part.pools.iter_mut().filter(|_| has_size).for_each(|pool| pool.memory_mb = 0);
        part.platform.take_if(|_| has_platform);
        part.hadoop_version.take_if(|_| has_version);
    }
    largest.is_some()
}
