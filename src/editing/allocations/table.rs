//! The settings that an allocation file may have, as forms offer them.

use crate::config::fair::{Rule, RuleKind};
use crate::editing::{Format, Quantity};

/// What a setting takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Number(Quantity),
    /// Such as `4096 mb, 4 vcores` or `50%`.
    Amount,
    Choice(&'static [&'static str]),
    Acl,
}

/// The queues that may have a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holders {
    All,
    BelowRoot,
    Leaves,
    Parents,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileSetting {
    pub tag: &'static str,
    /// The top-level tag that gives every queue a default for it, or empty.
    pub default_tag: &'static str,
    pub title: &'static str,
    /// The heading that a form shows it under, or empty for one that comes first.
    pub section: &'static str,
    pub holders: Holders,
    pub takes: Takes,
    /// What holds if nothing sets it.
    pub absent: &'static str,
    pub meaning: &'static str,
}

const APPS: Takes = Takes::Number(Quantity::whole("apps").range(0.0, i32::MAX as f64));
const SECONDS: Takes = Takes::Number(Quantity::whole("s").range(0.0, i32::MAX as f64));

const fn setting(tag: &'static str, title: &'static str, takes: Takes, absent: &'static str) -> FileSetting {
    FileSetting {
        tag,
        default_tag: "",
        title,
        section: "",
        holders: Holders::All,
        takes,
        absent,
        meaning: "",
    }
}

impl FileSetting {
    const fn of(self, holders: Holders) -> Self {
        Self { holders, ..self }
    }

    const fn under(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    const fn defaults_to(self, default_tag: &'static str) -> Self {
        Self { default_tag, ..self }
    }

    const fn says(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub fn format(&self) -> Format {
        if let Takes::Number(quantity) = self.takes { Format::Number(quantity) } else { Format::Text }
    }
}

#[rustfmt::skip]
pub static QUEUE_SETTINGS: [FileSetting; 14] = [
    setting("weight", "Weight", Takes::Number(Quantity::decimal("").range(0.0, 1e9)), "1").of(Holders::BelowRoot)
        .says("Siblings that have apps share their parent in proportion to their weights."),
    setting("minResources", "Minimum", Takes::Amount, "none").of(Holders::BelowRoot)
        .says("While the queue holds less than this, it is served before its siblings, whatever its weight. Write it as 4096 mb, 4 vcores."),
    setting("maxResources", "Maximum", Takes::Amount, "no limit").defaults_to("queueMaxResourcesDefault")
        .says("The most that it may hold, even while others are idle: 4096 mb, 4 vcores, or 50% of the cluster."),
    setting("maxRunningApps", "Running apps", APPS, "no limit").defaults_to("queueMaxAppsDefault")
        .says("Apps beyond this many wait until another ends."),
    setting("maxAMShare", "AM share", Takes::Number(Quantity::decimal("").range(-1.0, 1.0)), "0.5").of(Holders::Leaves).defaults_to("queueMaxAMShareDefault")
        .says("The fraction of its fair share that ApplicationMasters may hold; -1 is no limit."),
    setting("schedulingPolicy", "Policy", Takes::Choice(&["fair", "drf", "fifo"]), "fair").defaults_to("defaultQueueSchedulingPolicy")
        .says("fair shares memory, drf shares every resource, and fifo serves a leaf's oldest app first."),
    setting("fairSharePreemptionTimeout", "Fair share preemption timeout", SECONDS, "never").under("Preemption").defaults_to("defaultFairSharePreemptionTimeout")
        .says("When an app has been below its fair share threshold for this long, other apps' containers are preempted for it. Preemption must be on in Settings."),
    setting("fairSharePreemptionThreshold", "Fair share threshold", Takes::Number(Quantity::decimal("").range(0.0, 1.0)), "0.5").under("Preemption").defaults_to("defaultFairSharePreemptionThreshold")
        .says("An app is starved while it holds less than this fraction of its fair share."),
    setting("minSharePreemptionTimeout", "Minimum share preemption timeout", SECONDS, "never").under("Preemption").defaults_to("defaultMinSharePreemptionTimeout")
        .says("When the queue has been below its minimum for this long, other apps' containers are preempted for it."),
    setting("allowPreemptionFrom", "May be preempted", Takes::Choice(&["true", "false"]), "true").under("Preemption")
        .says("If this is false, no container in this queue or its children is preempted."),
    setting("maxContainerAllocation", "Maximum allocation", Takes::Amount, "the cluster's").under("Containers")
        .says("A larger request is refused. Hadoop reads it from 3.2."),
    setting("maxChildResources", "Maximum of a created child", Takes::Amount, "no limit").under("Created queues").of(Holders::Parents)
        .says("The maxResources of each child queue that the placement rules create."),
    setting("aclSubmitApps", "Submit ACL", Takes::Acl, "as its parent").under("Access")
        .says("Users, a space, then groups. Whoever may submit to a parent may submit here, and root's default is everyone."),
    setting("aclAdministerApps", "Administer ACL", Takes::Acl, "as its parent").under("Access")
        .says("Users, a space, then groups. They may submit too, and root's default is everyone."),
];

/// A `<user>`'s one setting.
pub static USER_SETTING: FileSetting = setting("maxRunningApps", "Running apps of a user", APPS, "no limit")
    .defaults_to("userMaxAppsDefault")
    .says("A user's apps beyond this many, in all queues together, wait until another ends.");

/// Whether Hadoop reads an element with this tag as a value.
pub fn is_setting(tag: &str) -> bool {
    let mut settings = QUEUE_SETTINGS.iter().chain([&USER_SETTING]);
    settings.any(|setting| setting.tag == tag || setting.default_tag == tag)
        || super::file::OLD_TAGS.iter().any(|tags| tags.1 == tag)
}

/// An amount as Hadoop takes it, from one that may have its memory in GB or TB.
pub fn amount_in_mb(typed: &str) -> String {
    let part = |part: &str| {
        let lower = part.trim().to_ascii_lowercase();
        let is_large = ["gb", "gib", "tb", "tib"].iter().any(|unit| lower.ends_with(unit));
        let memory_mb = Quantity::whole("MB").read(&lower).ok().filter(|_| is_large);
        memory_mb.map_or(part.trim().to_owned(), |memory_mb| format!("{memory_mb} mb"))
    };
    typed.split(',').map(part).collect::<Vec<_>>().join(", ")
}

/// Where a placement rule sends an app, in words.
pub fn describe_rule(rule: &Rule) -> String {
    fn queue(rule: &Rule) -> String {
        let own = match &rule.kind {
            RuleKind::Specified => "the queue that it names",
            RuleKind::User => "a queue named for its user",
            RuleKind::PrimaryGroup => "a queue named for its user's primary group",
            RuleKind::SecondaryGroupExistingQueue => "a queue named for another of its user's groups",
            RuleKind::Default(path) => path,
            RuleKind::Reject => "no queue",
        };
        rule.parent.as_ref().map_or(own.to_owned(), |parent| format!("{own}, under {}", queue(parent)))
    }
    match rule.kind {
        RuleKind::Reject => "It is rejected.".to_owned(),
        _ if rule.creates && rule.kind != RuleKind::SecondaryGroupExistingQueue => {
            format!("To {}, which is created if it does not exist.", queue(rule))
        }
        _ => format!("To {}, if that queue exists.", queue(rule)),
    }
}
