//! The queue that the placement rules give an app.

use super::from_root;
use super::rules::is_queue_name;
use crate::config::fair_config::{FairConfig, Rule, RuleKind};
use crate::config::{Config, Origin, QueueConfig};
use crate::platform::Switch;

/// Why the rules give no queue. `line` is that of the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacementFailure {
    Rejected {
        line: Option<usize>,
    },
    /// A rule goes by groups, and the user has none.
    NoGroups {
        line: Option<usize>,
    },
    IllegalName,
}

/// The path of the queue, which may not exist yet.
pub type Placed = Result<String, PlacementFailure>;

/// One app on its way through the rules.
pub struct Placement<'a> {
    pub config: &'a Config,
    pub fair: &'a FairConfig,
    pub user: &'a str,
    /// The queue that it names.
    pub asked: &'a str,
    /// The queue that exists at a path.
    pub find: &'a dyn Fn(&str) -> Option<&'a QueueConfig>,
}

impl Placement<'_> {
    pub fn queue(&self) -> Placed {
        if self.is_old() && (self.asked.is_empty() || self.asked.trim_matches('.') != self.asked) {
            return Err(PlacementFailure::IllegalName);
        }
        for rule in &self.fair.rules {
            if let Some(path) = self.apply(rule)? {
                // Hadoop writes the rules' answer into the submission only if it differs in more than case.
                let is_kept = !self.is_old() && path.eq_ignore_ascii_case(self.asked);
                return Ok(if is_kept { from_root(self.asked) } else { path });
            }
        }
        Err(PlacementFailure::Rejected { line: self.fair.rules.last().and_then(|rule| rule.line) })
    }

    fn is_old(&self) -> bool {
        self.config.switches.has(Switch::FairRulesOfHadoop2)
    }

    /// None leaves the app to the next rule.
    fn apply(&self, rule: &Rule) -> Result<Option<String>, PlacementFailure> {
        let groups = match rule.kind {
            RuleKind::PrimaryGroup | RuleKind::SecondaryGroupExistingQueue => self.groups(rule)?,
            _ => &[],
        };
        let parent = match &rule.parent {
            Some(parent) => self.apply(parent)?.filter(|path| !self.is_leaf(path)),
            None => Some("root".to_owned()),
        };
        let Some(parent) = parent else { return Ok(None) };
        let below = |name: &str| [&parent, ".", &name.trim().replace('.', "_dot_")].concat();
        let path = match &rule.kind {
            RuleKind::Specified if !self.is_old() && !is_queue_name(self.asked) => {
                return Err(PlacementFailure::IllegalName);
            }
            RuleKind::Specified if self.is_old() && self.asked == "root" => Some("root.root".to_owned()),
            RuleKind::Specified => (self.asked != "default").then(|| from_root(self.asked)),
            RuleKind::User => Some(below(self.user)),
            RuleKind::PrimaryGroup => {
                Some(below(groups.first().ok_or(PlacementFailure::NoGroups { line: rule.line })?))
            }
            RuleKind::SecondaryGroupExistingQueue => {
                let primary = usize::from(self.config.switches.has(Switch::FairSecondaryGroupsOmitPrimary));
                groups.iter().skip(primary).map(|group| below(group)).find(|path| self.is_listed(path))
            }
            RuleKind::Default(path) => Some(path.clone()),
            RuleKind::Reject => return Err(PlacementFailure::Rejected { line: rule.line }),
        };
        Ok(path.filter(|path| rule.creates || self.is_listed(path)))
    }

    fn groups(&self, rule: &Rule) -> Result<&[String], PlacementFailure> {
        self.config
            .groups
            .get(self.user)
            .map(Vec::as_slice)
            .ok_or(PlacementFailure::NoGroups { line: rule.line })
    }

    fn is_listed(&self, path: &str) -> bool {
        match self.is_old() {
            true => self.fair.allocations.queues.contains_key(path),
            false => (self.find)(path).is_some_and(|queue| queue.origin == Origin::Listed),
        }
    }

    fn is_leaf(&self, path: &str) -> bool {
        match self.is_old() {
            true => self.fair.allocations.queues.get(path).is_some_and(|queue| !queue.is_parent),
            false => (self.find)(path).is_some_and(QueueConfig::is_leaf),
        }
    }
}
