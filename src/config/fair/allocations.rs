//! The allocation file as it is written. Agrees with Hadoop's `AllocationFileParser` and `AllocationFileQueueParser`.

use super::amounts;
use super::element::Element;
use super::rules;
use super::{problem, refusal};
use crate::config::fair_config::{Allocations, Maximum, Policy, QueueElement, Written};
use crate::config::syntax::errors::excerpt;
use crate::config::{Acl, Config, Resources, java};
use crate::platform::Switch;
use crate::scenario::{Problem, Severity, limits, units};

/// The top-level tags that give queues a default, each with the queue's own tag. Of two for one, the later wins.
const DEFAULTS: [(&str, &str); 9] = [
    ("queueMaxResourcesDefault", "maxResources"),
    ("queueMaxAppsDefault", "maxRunningApps"),
    ("queueMaxAMShareDefault", "maxAMShare"),
    ("defaultQueueSchedulingPolicy", "schedulingPolicy"),
    ("defaultQueueSchedulingMode", "schedulingPolicy"),
    ("defaultMinSharePreemptionTimeout", "minSharePreemptionTimeout"),
    ("defaultFairSharePreemptionTimeout", "fairSharePreemptionTimeout"),
    ("fairSharePreemptionTimeout", "fairSharePreemptionTimeout"),
    ("defaultFairSharePreemptionThreshold", "fairSharePreemptionThreshold"),
];
/// The tags of the reservation system.
const NOT_SIMULATED: [&str; 7] = [
    "reservation",
    "reservation-planner",
    "reservation-agent",
    "reservation-policy",
    "aclAdministerReservations",
    "aclListReservations",
    "aclSubmitReservations",
];

impl Allocations {
    /// Reads all that it can, and adds what is wrong to `problems`.
    pub(super) fn read(text: &str, config: &Config, problems: &mut Vec<Problem>) -> Self {
        let mut reader = FileReader { config, problems, allocations: Self::default(), path_bytes: 0 };
        if let Err(problem) = Element::parse(text, config.switches).and_then(|root| reader.file(&root)) {
            reader.problems.push(problem);
        }
        reader.allocations
    }

    /// A user's limit on running apps, if there is any.
    pub fn user_limit(&self, user: &str) -> Option<&(i32, Written)> {
        self.users.get(user).or(self.other_users.as_ref())
    }
}

struct FileReader<'a> {
    config: &'a Config,
    problems: &'a mut Vec<Problem>,
    allocations: Allocations,
    path_bytes: usize,
}

fn is_queue(element: &Element) -> bool {
    matches!(element.tag, "queue" | "pool")
}

impl FileReader<'_> {
    fn file(&mut self, root: &Element) -> Result<(), Problem> {
        if root.tag != "allocations" {
            return Err(refusal(
                root.line,
                &format!("the root element is <{}>, and not <allocations>", root.tag),
            ));
        }
        let queues = root.children.iter().filter(|child| is_queue(child)).count();
        let mut defaults = QueueElement::default();
        for element in &root.children {
            match element.tag {
                _ if !is_queue(element) => self.top_level(element, &mut defaults),
                _ if !element.name().eq_ignore_ascii_case("root") => self.queue(element, Some("root"))?,
                _ if queues == 1 => self.queue(element, None)?,
                _ => {
                    return Err(refusal(
                        element.line,
                        "beside the queue root, there can be no other at the top",
                    ));
                }
            }
        }
        if let Some(policy) = root.children.iter().rfind(|child| child.tag == "queuePlacementPolicy") {
            self.allocations.rules = rules::read(policy, self.config.switches, self.problems)?;
        }
        if let Some(written) = defaults
            .written
            .get("schedulingPolicy")
            .filter(|written| written.text.eq_ignore_ascii_case("fifo"))
        {
            self.problems
                .push(refusal(written.line, "the default policy cannot be fifo, which only a leaf may have"));
        }
        self.allocations.defaults = defaults;
        Ok(())
    }

    fn top_level(&mut self, element: &Element, defaults: &mut QueueElement) {
        match (element.tag, DEFAULTS.iter().find(|default| default.0 == element.tag)) {
            ("fairSharePreemptionTimeout", _)
                if defaults.written.get(element.tag).is_some_and(|written| written.tag != element.tag) => {}
            (_, Some(&(_, tag))) => self.setting(element, tag, defaults),
            ("userMaxAppsDefault", _) => self.allocations.other_users = self.app_limit(element),
            ("user", _) => {
                for child in &element.children {
                    if child.tag != "maxRunningApps" {
                        self.unknown(child, "in a <user>");
                    } else if let Some(limit) = self.app_limit(child) {
                        self.allocations.users.insert(element.name().to_owned(), limit);
                    }
                }
            }
            ("queuePlacementPolicy", _) => {}
            _ => self.unknown(element, "outside a <queue>"),
        }
    }

    fn queue(&mut self, element: &Element, parent: Option<&str>) -> Result<(), Problem> {
        let (name, line) = (element.name().trim(), element.line);
        if name.is_empty() || name.contains('.') {
            let cause = format!("a queue needs a name without a period, and this has {}", excerpt(name));
            return Err(refusal(line, &cause));
        }
        let path = parent.map_or(name.to_owned(), |parent| [parent, ".", name].concat());
        self.check_limits(&path, line)?;
        let known = self.allocations.queues.remove(&path);
        match &known {
            Some(known) => {
                let cause =
                    format!("{path} is also on line {}, and Hadoop makes one queue of both", known.line);
                self.problems.push(problem(Severity::Warning, line, &cause));
            }
            None => self.allocations.paths.push(path.clone()),
        }
        let mut queue = known.unwrap_or(QueueElement { line, ..QueueElement::default() });
        let is_parent = element.attribute("type") == Some("parent") || element.children.iter().any(is_queue);
        queue.is_parent |= is_parent;
        for child in &element.children {
            let only_of_leaves = child.tag == "reservation"
                || child.tag == "maxAMShare" && !self.config.switches.has(Switch::FairParentMayHaveAmShare);
            match child.tag {
                "queue" | "pool" => self.queue(child, Some(&path))?,
                tag if is_parent && only_of_leaves => {
                    self.problems.push(refusal(
                        child.line,
                        &format!("{path} is a parent, and only a leaf may have <{tag}>"),
                    ));
                }
                "schedulingMode" => self.setting(child, "schedulingPolicy", &mut queue),
                tag => self.setting(child, tag, &mut queue),
            }
        }
        self.allocations.queues.insert(path, queue);
        Ok(())
    }

    fn check_limits(&mut self, path: &str, line: usize) -> Result<(), Problem> {
        self.path_bytes += path.len();
        let cause = if self.allocations.paths.len() > limits::QUEUES {
            format!("there are more queues than the limit of {}", units::count(limits::QUEUES as u64))
        } else if path.matches('.').count() > limits::QUEUE_DEPTH {
            format!("queues are nested deeper than the limit of {}", limits::QUEUE_DEPTH)
        } else if self.path_bytes > limits::ALL_NAMES_BYTES {
            format!(
                "the paths of the queues are together over the limit of {} MB",
                limits::ALL_NAMES_BYTES >> 20
            )
        } else {
            return Ok(());
        };
        Err(problem(Severity::Error, line, &cause))
    }

    /// Reads an element as the setting that a queue has under `tag`.
    fn setting(&mut self, element: &Element, tag: &str, queue: &mut QueueElement) {
        let (config, number) =
            (self.config, |text: &str| java::parse_float(text).filter(|value| !value.is_nan()));
        let seconds =
            |reader: &mut Self| reader.value(element, "a whole number of seconds", |text| text.parse().ok());
        match tag {
            "weight" => {
                let weight =
                    |text: &str| Some(java::parse_double(text)? as f32).filter(|weight| weight.is_finite());
                queue.weight = self.value(element, "a number", weight);
            }
            "minResources" => queue.min_resources = self.absolute(element, 0),
            "maxResources" => queue.max_resources = self.amount(element, i64::MAX),
            "maxChildResources" => queue.max_child_resources = self.amount(element, i64::MAX),
            "maxContainerAllocation" if config.switches.has(Switch::FairQueueHasNoMaximumAllocation) => {
                let cause =
                    format!("Hadoop {} ignores <{tag}>, which was added in 3.2", config.switches.version);
                return self.problems.push(problem(Severity::Warning, element.line, &cause));
            }
            "maxContainerAllocation" => queue.max_container_allocation = self.absolute(element, i64::MAX),
            "maxRunningApps" => queue.max_running_apps = self.app_limit(element).map(|limit| limit.0),
            "maxAMShare" => {
                queue.max_am_share = self.value(element, "a number", number).map(|share| share.min(1.0))
            }
            "schedulingPolicy" => queue.policy = self.value(element, "fair, drf or fifo", Policy::parse),
            "minSharePreemptionTimeout" => queue.min_share_timeout_s = seconds(self),
            "fairSharePreemptionTimeout" => queue.fair_share_timeout_s = seconds(self),
            "fairSharePreemptionThreshold" => {
                queue.fair_share_threshold =
                    self.value(element, "a number", number).map(|part| part.clamp(0.0, 1.0));
            }
            "allowPreemptionFrom" => {
                queue.is_protected |= self.text(element).is_some_and(|text| !java::is_true(text))
            }
            "aclSubmitApps" => queue.submit_acl = self.text(element).map(Acl::parse),
            "aclAdministerApps" => queue.administer_acl = self.text(element).map(Acl::parse),
            _ => return self.unknown(element, "in a <queue>"),
        }
        queue.written.insert(tag.to_owned(), written(element));
    }

    fn app_limit(&mut self, element: &Element) -> Option<(i32, Written)> {
        Some((self.value(element, "a whole number", |text| text.parse().ok())?, written(element)))
    }

    fn amount(&mut self, element: &Element, missing: i64) -> Option<Maximum> {
        let text = java::trim(self.text(element)?);
        let amount = amounts::parse(text, missing, self.config)
            .map_err(|expected| self.refuse(element, &expected))
            .ok()?;
        if matches!(amount, Maximum::Amount(amount) if amount.vcores() < 0) {
            let cause = format!(
                "<{}> names no vcores, so Hadoop allows none; add `vcores=` and a number",
                element.tag
            );
            self.problems.push(problem(Severity::Warning, element.line, &cause));
        }
        Some(amount)
    }

    fn absolute(&mut self, element: &Element, missing: i64) -> Option<Resources> {
        if let Maximum::Amount(amount) = self.amount(element, missing)? {
            return Some(amount);
        }
        let cause =
            format!("Hadoop ignores a percentage in <{}>; write it as `4096 mb, 4 vcores`", element.tag);
        self.problems.push(problem(Severity::Warning, element.line, &cause));
        None
    }

    /// `expected` completes "it is not ...".
    fn value<T>(
        &mut self,
        element: &Element,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let value = parse(java::trim(self.text(element)?));
        if value.is_none() {
            self.refuse(element, expected);
        }
        value
    }

    fn text<'e>(&mut self, element: &'e Element) -> Option<&'e str> {
        if element.text.is_empty() {
            let advice = if element.tag.starts_with("acl") { "; a space means nobody" } else { "" };
            self.problems.push(refusal(element.line, &format!("<{}> is empty{advice}", element.tag)));
        }
        Some(element.text.as_str()).filter(|text| !text.is_empty())
    }

    fn refuse(&mut self, element: &Element, expected: &str) {
        let cause = format!("{} in <{}> is not {expected}", excerpt(java::trim(&element.text)), element.tag);
        self.problems.push(refusal(element.line, &cause));
    }

    fn unknown(&mut self, element: &Element, place: &str) {
        let (tag, line) = (element.tag, element.line);
        self.problems.push(match NOT_SIMULATED.contains(&tag) {
            true => problem(
                Severity::NotSimulated,
                line,
                &format!("<{tag}> is for the reservation system, and has no effect on the simulation"),
            ),
            false => problem(Severity::Warning, line, &format!("Hadoop ignores <{tag}> {place}")),
        });
    }
}

fn written(element: &Element) -> Written {
    Written { tag: element.tag.to_owned(), line: element.line, text: java::trim(&element.text).to_owned() }
}
