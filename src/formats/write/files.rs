//! Whole files of settings.

use crate::formats::syntax::json::quoted;
use crate::scenario::{NodeGroup, Properties};

pub const XML_DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

pub fn escaped(text: &str) -> String {
    quick_xml::escape::partial_escape(text).replace('\r', "&#13;")
}

pub fn xml(properties: &Properties, comment: Option<&str>) -> String {
    let mut text = XML_DECLARATION.to_owned();
    text.extend(comment.map(|comment| format!("<!-- {comment} -->\n")));
    text += "<configuration>\n";
    for (key, value) in properties {
        text += &format!(
            "  <property>\n    <name>{}</name>\n    <value>{}</value>\n  </property>\n",
            escaped(key),
            escaped(value)
        );
    }
    text + "</configuration>\n"
}

pub fn emr(scheduler: &Properties, site: &Properties) -> String {
    let section =
        |(name, properties)| object(&[("Classification", quoted(name)), ("Properties", values(properties))]);
    list(sections(scheduler, site).map(section)) + "\n"
}

pub fn ambari(scheduler: &Properties, site: &Properties, pools: &[NodeGroup]) -> String {
    let section = |(name, properties): (&str, &Properties)| {
        object(&[(name, object(&[("properties", values(properties))]))])
    };
    let host_group = |pool: &NodeGroup| {
        let mut own = pool.properties.clone();
        if pool.memory_mb > 0 {
            own.insert("yarn.nodemanager.resource.memory-mb".to_owned(), pool.memory_mb.to_string());
            own.insert("yarn.nodemanager.resource.cpu-vcores".to_owned(), pool.vcores.to_string());
        }
        object(&[
            ("name", quoted(&pool.name)),
            ("cardinality", quoted(&pool.count.to_string())),
            ("components", "[{ \"name\": \"NODEMANAGER\" }]".to_owned()),
            ("configurations", list([section(("yarn-site", &own))].into_iter())),
        ])
    };
    let configurations = list(sections(scheduler, site).map(section));
    object(&[("configurations", configurations), ("host_groups", list(pools.iter().map(host_group)))]) + "\n"
}

fn sections<'a>(
    scheduler: &'a Properties,
    site: &'a Properties,
) -> impl Iterator<Item = (&'a str, &'a Properties)> {
    [("capacity-scheduler", scheduler), ("yarn-site", site)]
        .into_iter()
        .filter(|(_, properties)| !properties.is_empty())
}

fn values(properties: &Properties) -> String {
    object(&properties.iter().map(|(key, value)| (key.as_str(), quoted(value))).collect::<Vec<_>>())
}

fn object(fields: &[(&str, String)]) -> String {
    enclosed('{', fields.iter().map(|(name, json)| format!("{}: {json}", quoted(name))).collect(), '}')
}

fn list(items: impl Iterator<Item = String>) -> String {
    enclosed('[', items.collect(), ']')
}

fn enclosed(open: char, items: Vec<String>, close: char) -> String {
    if items.is_empty() {
        return format!("{open}{close}");
    }
    format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
}
