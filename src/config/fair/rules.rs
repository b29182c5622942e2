//! The placement rules as they are written, and what Hadoop demands of their list. Agrees with `QueuePlacementPolicy`.

use super::element::Element;
use super::{from_root, problem, refusal};
use crate::config::fair_config::{FairSettings, Rule, RuleKind};
use crate::config::syntax::errors::excerpt;
use crate::platform::{Switch, Switches};
use crate::scenario::{Problem, Severity};

impl Rule {
    /// The rules of a file that has none.
    pub(super) fn implied(settings: &FairSettings) -> Vec<Self> {
        let (creates, by_user) = (settings.allows_undeclared_pools, settings.has_user_as_default_queue);
        let rule = |kind, creates| Self { kind, creates, parent: None, line: None };
        let user = by_user.then(|| rule(RuleKind::User, creates));
        let default =
            (!by_user || !creates).then(|| rule(RuleKind::Default("root.default".to_owned()), true));
        [rule(RuleKind::Specified, creates)].into_iter().chain(user).chain(default).collect()
    }

    /// Whether Hadoop takes it for one that no app gets past.
    fn is_terminal(&self, is_old: bool) -> bool {
        let own = match self.kind {
            RuleKind::Specified | RuleKind::SecondaryGroupExistingQueue => false,
            RuleKind::User | RuleKind::PrimaryGroup => self.creates,
            RuleKind::Default(_) => self.creates || is_old,
            RuleKind::Reject => true,
        };
        own && self.parent.as_ref().is_none_or(|parent| !is_old && parent.is_terminal(is_old))
    }
}

/// The rules of a `<queuePlacementPolicy>`. Warnings are added to `problems`.
pub fn read(policy: &Element, switches: Switches, problems: &mut Vec<Problem>) -> Result<Vec<Rule>, Problem> {
    let mut reader = RuleReader { is_old: switches.has(Switch::FairRulesOfHadoop2), problems };
    let mut rules = Vec::new();
    for element in &policy.children {
        if reader.is_old || is_rule(element) {
            rules.push(reader.rule(element)?);
        } else {
            reader.ignore(element);
        }
    }
    let Some((last, others)) = rules.split_last() else {
        let is_refused = reader.is_old || policy.text.is_empty() && policy.children.is_empty();
        return if is_refused {
            Err(refusal(policy.line, "<queuePlacementPolicy> has no rule"))
        } else {
            Ok(rules)
        };
    };
    let line = |rule: &Rule| rule.line.unwrap_or(policy.line);
    if let Some(rule) = others.iter().find(|rule| rule.is_terminal(reader.is_old)) {
        return Err(refusal(
            line(rule),
            "this rule takes every app, so the rules after it can never be reached",
        ));
    }
    if !last.is_terminal(reader.is_old) {
        let cause = "an app could get past this last rule; end with a `default` or a `reject` rule";
        return Err(refusal(line(last), cause));
    }
    Ok(rules)
}

fn is_rule(element: &Element) -> bool {
    element.tag.eq_ignore_ascii_case("rule")
}

struct RuleReader<'a> {
    is_old: bool,
    problems: &'a mut Vec<Problem>,
}

impl RuleReader<'_> {
    fn rule(&mut self, element: &Element) -> Result<Rule, Problem> {
        let mut rule = self.without_parent(element)?;
        let (name, line) = (element.name(), element.line);
        let is_nested = name == "nestedUserQueue";
        let mut children = element.children.iter().filter(|child| is_rule(child));
        let parent = if self.is_old { children.next().filter(|_| is_nested) } else { children.next_back() };
        for child in
            element.children.iter().filter(|&child| parent.is_none_or(|parent| !std::ptr::eq(child, parent)))
        {
            self.ignore(child);
        }
        let Some(parent) = parent else {
            let cause = "`nestedUserQueue` needs a rule inside it, which gives the parent queue";
            return if is_nested { Err(refusal(line, cause)) } else { Ok(rule) };
        };
        let above = if self.is_old { self.rule(parent)? } else { self.without_parent(parent)? };
        let may_have_one = matches!(
            rule.kind,
            RuleKind::User | RuleKind::PrimaryGroup | RuleKind::SecondaryGroupExistingQueue
        );
        let may_be_one = above.kind != rule.kind && !matches!(parent.name(), "reject" | "nestedUserQueue");
        if !(self.is_old || may_have_one && may_be_one) {
            return Err(refusal(
                parent.line,
                &format!("the rule `{name}` cannot have `{}` inside it", parent.name()),
            ));
        }
        rule.parent = Some(Box::new(above));
        Ok(rule)
    }

    fn without_parent(&self, element: &Element) -> Result<Rule, Problem> {
        let kind = match element.name() {
            "specified" => RuleKind::Specified,
            "user" | "nestedUserQueue" => RuleKind::User,
            "primaryGroup" => RuleKind::PrimaryGroup,
            "secondaryGroupExistingQueue" => RuleKind::SecondaryGroupExistingQueue,
            "reject" => RuleKind::Reject,
            "default" => {
                let is_used = |queue: &&str| !queue.is_empty() && (self.is_old || is_queue_name(queue));
                RuleKind::Default(from_root(element.attribute("queue").filter(is_used).unwrap_or("default")))
            }
            other => {
                let known = "specified, user, primaryGroup, secondaryGroupExistingQueue, nestedUserQueue, default and reject";
                return Err(refusal(
                    element.line,
                    &format!("no rule is named {}; there are {known}", excerpt(other)),
                ));
            }
        };
        let creates = |flag: &str| flag.eq_ignore_ascii_case("true") || flag.is_empty() && !self.is_old;
        Ok(Rule {
            kind,
            creates: element.attribute("create").is_none_or(creates),
            parent: None,
            line: Some(element.line),
        })
    }

    fn ignore(&mut self, element: &Element) {
        self.problems.push(problem(
            Severity::Warning,
            element.line,
            &format!("Hadoop ignores this <{}>", element.tag),
        ));
    }
}

/// Whether an app or a rule may give this as a queue.
pub(super) fn is_queue_name(name: &str) -> bool {
    !name.is_empty() && name.trim() == name && name.trim_matches('.') == name
}
