//! MapReduce's settings in a job's `_conf.xml` and in `mapred-site.xml`.

use crate::formats::import::entry::Entry;
use crate::formats::import::member::base_name;
use crate::formats::import::part::Part;
use crate::formats::import::settings::hadoop_xml;
use crate::formats::import::submission::AppId;
use crate::formats::privacy;
use crate::formats::syntax::text;
use crate::scenario::units::plural;
use crate::scenario::{Problem, Properties};
use crate::workload::mapreduce::modelled_keys;

/// The client sets it to a folder that is named after the job.
const JOB_FOLDER: &str = "mapreduce.job.dir";

/// Those of the settings that Headroom models, as far as they are safe in a link.
pub fn modelled(all: &Properties) -> Properties {
    let public = |key: &str| {
        let value = all[key].trim();
        let is_label = key.ends_with("node-label-expression")
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let value = if is_label { Some(value.to_owned()) } else { privacy::framework_value(key, value) };
        Some((key.to_owned(), value?))
    };
    modelled_keys(all).into_iter().filter_map(public).collect()
}

fn pairs(entries: &[Entry]) -> Properties {
    entries.iter().filter_map(Entry::pair).filter(|(_, value)| !value.is_empty()).collect()
}

/// If the file holds the settings of one job, that job and its settings. They are never the cluster's.
pub fn of_job(name: &str, bytes: &[u8]) -> Option<Result<(AppId, Properties), Problem>> {
    let named = base_name(name).split_once("_conf.xml").and_then(|(id, _)| AppId::parse(id));
    if named.is_none()
        && memchr::memmem::find(bytes, format!("<name>{JOB_FOLDER}</name>").as_bytes()).is_none()
    {
        return None;
    }
    let mut part = Part::default();
    if let Err(problem) = text::decode(bytes).and_then(|text| hadoop_xml::read(&text, &mut part)) {
        return Some(Err(problem));
    }
    let all = pairs(&part.entries);
    let id = all.get(JOB_FOLDER).and_then(|folder| AppId::parse(base_name(folder))).or(named)?;
    Some(Ok((id, modelled(&all))))
}

/// Makes the cluster's defaults for MapReduce of a file that has such settings and none of YARN's own.
pub fn take_site(part: &mut Part) {
    let all = pairs(&part.entries);
    let is_of_mapreduce =
        |key: &String| key.starts_with("mapreduce.") || key.starts_with("yarn.app.mapreduce.");
    let is_of_scheduler =
        |key: &String| key.starts_with("yarn.") || key.starts_with("mapred.capacity-scheduler.");
    let has_include = part.entries.iter().any(|entry| matches!(entry, Entry::Include { .. }));
    if has_include
        || !all.keys().any(is_of_mapreduce)
        || all.keys().any(|key| is_of_scheduler(key) && !is_of_mapreduce(key))
    {
        return;
    }
    (part.format, part.mapred_site, part.entries) = ("mapred-site.xml", modelled(&all), Vec::new());
    let dropped = (all.len() - part.mapred_site.len()) as u64;
    if dropped > 0 {
        let keys = plural(dropped, "key");
        part.note(format!(
            "Dropped {keys}: only plain values that size or schedule a job's containers are kept."
        ));
    }
}
