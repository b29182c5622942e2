//! Finds sections of YARN's settings wherever they sit in a JSON document: Ambari's blueprints, requests
//! and replies, Cloudera's templates, and the `scheduler-conf` reply.

use super::search::{SCHEDULER, SECTIONS, Search};
use super::{Entry, cloudera, host_groups, key_values};
use crate::config::PREFIX;
use crate::formats::import::part::Part;
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::{Problem, Properties};

/// Sections sit near the top, and each level of a search reads the text below it once more.
const DEEPEST: usize = 12;

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    let mut search = Search::new(part);
    for value in values {
        search.visit(*value, 0)?;
    }
    part.entries = search.finish();
    Ok(())
}

impl Search<'_> {
    /// The settings in `values`, kept apart from the cluster's: those of one group of nodes.
    fn apart(&mut self, values: &[Value], depth: usize) -> Result<Properties, Problem> {
        let outer = std::mem::take(&mut self.sections);
        values.iter().try_for_each(|value| self.visit(*value, depth + 1))?;
        let inner = std::mem::replace(&mut self.sections, outer);
        Ok(inner.iter().flat_map(|(_, entries)| entries).filter_map(Entry::pair).collect())
    }

    fn visit(&mut self, value: Value, depth: usize) -> Result<(), Problem> {
        if depth > DEEPEST {
            return Ok(());
        } else if value.raw.starts_with('[') {
            return value.items().into_iter().try_for_each(|item| self.visit(item, depth + 1));
        }
        let object = value.object();
        if self.take_section(&object)? || cloudera::read(&object, self)? {
            return Ok(());
        }
        host_groups::read_stack(&object, self.part);
        for (name, value) in &object.fields {
            if let Some(section) = section(name) {
                self.name_format("Ambari blueprint");
                self.take_blueprint_section(section, *value)?;
            } else if name.eq_ignore_ascii_case("host_groups") {
                host_groups::read(*value, self, &|search, values| search.apart(values, depth))?;
            } else if name != "properties_attributes" {
                self.visit(*value, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Takes an object that is itself a section, of YARN's or of another service.
    fn take_section(&mut self, object: &Object) -> Result<bool, Problem> {
        // A resource of CloudFormation's has a type and properties too.
        if let Some(name) =
            object.text("type").filter(|name| object.has("properties") && !name.contains("::"))
        {
            return self.take_version(&name, object).map(|()| true);
        }
        let pairs = [object.list("property"), object.list("properties")].concat();
        let pairs: Vec<_> = pairs.into_iter().filter_map(|pair| named_value(&pair.object())).collect();
        if !pairs.is_empty() {
            self.name_format(if object.has("properties") {
                "JSON properties"
            } else {
                "scheduler-conf reply"
            });
            self.add(SCHEDULER, pairs);
        } else if object.fields.iter().any(|(key, _)| key.starts_with("yarn.scheduler."))
            && self.part.format.is_empty()
        {
            self.name_format("JSON properties");
            self.take(SCHEDULER, object.value)?;
        } else if object.objects("rules").next().is_some_and(|rule| rule.has("policy")) {
            self.name_format("JSON mapping rules");
            self.add(SCHEDULER, Entry::plain(&[PREFIX, "mapping-rule-json"].concat(), object.value.raw, 0));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Ambari lists every version that a section has had, and the newest is in force.
    fn take_version(&mut self, name: &str, object: &Object) -> Result<(), Problem> {
        self.name_format("Ambari API");
        let (Some(section), Some(properties)) = (section(name), object.get("properties")) else {
            return Ok(());
        };
        let version = object.number("version").ok().flatten().unwrap_or(0.0);
        if !self.sections[section].1.is_empty() {
            self.part.note(format!("It has several versions of {name}; the newest is read."));
        }
        if version >= self.sections[section].0 {
            self.sections[section] = (version, Vec::new());
            self.take(section, properties)?;
        }
        Ok(())
    }

    /// A blueprint's keys are under `properties`, or else flat.
    fn take_blueprint_section(&mut self, section: usize, value: Value) -> Result<(), Problem> {
        if let Some(text) = value.text() {
            self.take_lines(section, &text, value)?;
        }
        self.take(section, value)?;
        value.object().get("properties").map_or(Ok(()), |properties| self.take(section, properties))
    }

    fn take(&mut self, section: usize, properties: Value) -> Result<(), Problem> {
        for (key, value) in properties.object().fields {
            match value.text() {
                Some(text) if key == SECTIONS[SCHEDULER] && text != "null" => {
                    self.take_lines(section, &text, value)?;
                }
                Some(text) if key != SECTIONS[SCHEDULER] => self.add(section, Entry::plain(&key, &text, 0)),
                None if value.raw != "null" && key.starts_with("yarn.") => {
                    self.part
                        .warn(format!("{key} is left out: its value is worked out when it is deployed."));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes the `key=value` lines that `value` holds as its text.
    fn take_lines(&mut self, section: usize, text: &str, value: Value) -> Result<(), Problem> {
        self.add(section, key_values::entries(text).map_err(|problem| value.fault(problem.message))?);
        Ok(())
    }
}

fn section(name: &str) -> Option<usize> {
    SECTIONS.iter().position(|known| known.eq_ignore_ascii_case(name))
}

fn named_value(pair: &Object) -> Option<Entry> {
    Entry::plain(&pair.text("name").or(pair.text("key"))?, &pair.get("value")?.text()?, 0)
}
