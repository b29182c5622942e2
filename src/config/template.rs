//! The settings of auto-created queues, which come from their parents' templates.

use super::queue_keys::QueueKeys;
use super::queue_reader::QueueReader;
use super::siblings::Mode;
use super::{Acl, Amount, Capacity, Config, LabelAccess, MANAGED_TEMPLATE, Origin, QueueConfig, QueueKind};
use super::{Reader, Resources, TEMPLATES, Vector, label_key, queue_key};
use crate::scenario::Problem;

/// What a managed parent gives each of its leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct ManagedTemplate {
    /// For `""` and each label that the template has a key for.
    pub capacities: Vec<Capacity>,
    /// `fail-on-exceeding-parent-capacity`.
    pub reject_when_full: bool,
}

impl QueueReader<'_, '_> {
    /// Agrees with Hadoop's `ManagedParentQueue`.
    pub fn managed_template(&mut self, parent: &QueueConfig) -> ManagedTemplate {
        let reject_when_full = self.flag("auto-create-child-queue.fail-on-exceeding-parent-capacity");
        let path = &[self.path, ".", MANAGED_TEMPLATE.trim_end_matches('.')].concat();
        let (config, keys) = (self.config, self.keys.under(MANAGED_TEMPLATE));
        let mut template =
            QueueReader { reader: self.reader, config, parent: None, path, origin: Origin::Managed, keys };
        let mut capacities = Vec::new();
        for label in template.keys.labels() {
            let mut capacity = template.capacity(label, 0.0);
            if template.keys.for_label(label, "capacity").is_none() {
                capacity.vector = Some(Vector::uniform(Amount::Percent(0.0)));
            }
            let is_parents = match parent.accessible_labels {
                LabelAccess::Any => parent.capacity(label).is_some(),
                LabelAccess::Only(_) => parent.accessible_labels.allows(label),
            };
            let key = label_key(path, label, "capacity");
            if !parent.absolute && capacity.min != Resources::NONE {
                template.reader.refuse(&key, "a template can have absolute resources only if its parent has");
            } else if !is_parents {
                template
                    .reader
                    .refuse(&key, &format!("`{label}` is not among the labels of {}", parent.path));
            }
            capacities.push(capacity);
        }
        ManagedTemplate { capacities, reject_when_full: reject_when_full.unwrap_or(false) }
    }
}

impl Config {
    /// The settings of a queue that is created under `parent`, or the key that makes that fail.
    pub fn create_queue(
        &self,
        parent: &QueueConfig,
        name: &str,
        kind: QueueKind,
    ) -> Result<QueueConfig, Problem> {
        let mut reader = Reader::new(&self.properties);
        let path = &[&parent.path, ".", name].concat();
        let is_managed = parent.kind == QueueKind::ManagedParent;
        let own = QueueKeys::of(&reader, path);
        let template = if is_managed { MANAGED_TEMPLATE } else { TEMPLATES[0] };
        let common = QueueKeys::of(&reader, &parent.path).under(template);
        let labels = Some(common.labels()).filter(|labels| labels.len() > 1).unwrap_or_else(|| own.labels());
        // A managed parent's template goes over the leaf's own keys; the others only fill gaps.
        let (origin, keys) = if is_managed {
            let mut keys = common;
            keys.fill_from(&own);
            (Origin::Managed, keys)
        } else {
            (Origin::Created, created_keys(own, &self.templates(&reader, &parent.path, kind), kind))
        };
        let capacity_key = keys.get("capacity");
        let mut queue =
            QueueReader { reader: &mut reader, config: self, parent: Some(parent), path, origin, keys };
        let queue = queue.read(name, kind, &labels);
        let weight = |own: &Capacity| if is_managed { own.weight } else { 1.0 };
        let mode = Mode::of(queue.capacities.iter().map(|own| (own.share, weight(own), &own.min)));
        if self.legacy_mode && mode == Mode::Mixed {
            let rule = if is_managed { "may not mix weights and percentages" } else { "must give weights" };
            let message =
                format!("in legacy queue mode this template {rule}, or the ResourceManager crashes");
            let key = capacity_key
                .map_or_else(|| queue_key(&parent.path, &[template, "capacity"].concat()), str::to_owned);
            reader.refuse(&key, &message);
        }
        reader.problems.into_iter().next().map_or(Ok(queue), Err)
    }

    /// Whether the templates of `parent_path` let a user submit to a queue that is yet to be created.
    pub fn template_admits(&self, parent_path: &str, is_managed: bool, kind: QueueKind, user: &str) -> bool {
        let mut reader = Reader::new(&self.properties);
        let keys = if is_managed {
            QueueKeys::of(&reader, parent_path).under(MANAGED_TEMPLATE)
        } else {
            self.templates(&reader, parent_path, kind)
        };
        let acls =
            ["acl_submit_applications", "acl_administer_queue"].map(|suffix| reader.text(keys.get(suffix)?));
        acls.iter().flatten().any(|acl| Acl::parse(acl).allows(user, self.groups_of(user)))
    }

    /// The keys that `auto-queue-creation-v2` gives a child of `kind`. The nearest names of the parent's
    /// path may be `*` in them. Agrees with Hadoop's `AutoCreatedQueueTemplate`.
    fn templates<'a>(&self, reader: &Reader<'a>, parent_path: &str, kind: QueueKind) -> QueueKeys<'a> {
        let depth_key = queue_key(parent_path, "auto-queue-creation-v2.maximum-queue-depth");
        let depth = Reader::new(&self.properties).int(&depth_key).unwrap_or(self.defaults.max_created_depth);
        let mut names: Vec<_> = parent_path.split('.').collect();
        let (mut specific, mut common) = (QueueKeys::default(), QueueKeys::default());
        for last in (0..names.len()).rev().take(usize::try_from(depth).map_or(0, |depth| depth + 1)) {
            let keys = QueueKeys::of(reader, &names.join("."));
            specific.fill_from(&keys.under(TEMPLATES[if kind == QueueKind::Leaf { 1 } else { 2 }]));
            common.fill_from(&keys.under(TEMPLATES[0]));
            names[last] = "*";
        }
        specific.fill_from(&common);
        specific
    }
}

fn created_keys<'a>(own: QueueKeys<'a>, templates: &QueueKeys<'a>, kind: QueueKind) -> QueueKeys<'a> {
    let mut keys = own.clone();
    // Its ACLs come from templates alone.
    keys.remove("acl_submit_applications");
    keys.remove("acl_administer_queue");
    keys.fill_from(templates);
    // Hadoop overwrites a leaf's own value of these, and still lets it hide the template's.
    for suffix in ["user-limit-factor", "maximum-am-resource-percent"] {
        if kind == QueueKind::Leaf && own.get(suffix).is_some() {
            keys.remove(suffix);
        }
    }
    keys
}
