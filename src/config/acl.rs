//! Lists of who may do something.

use super::java;

/// Users, a space, then groups, each a comma list; or `*`. Agrees with Hadoop's `AccessControlList`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Acl {
    pub everyone: bool,
    pub users: Vec<String>,
    pub groups: Vec<String>,
}

impl Acl {
    pub fn parse(text: &str) -> Self {
        let (users, groups) = text.split_once(' ').unwrap_or((text, ""));
        if java::trim(users) == "*" || java::trim(groups) == "*" {
            return Self { everyone: true, ..Self::default() };
        }
        let names = |list| java::trimmed_list(list).map(str::to_owned).collect();
        Self { everyone: false, users: names(users), groups: names(groups) }
    }

    pub fn allows(&self, user: &str, groups: &[String]) -> bool {
        self.everyone
            || self.users.iter().any(|listed| listed == user)
            || groups.iter().any(|group| self.groups.contains(group))
    }
}

/// One bracket of `acl_application_max_priority`: who may ask for how high a priority.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PriorityAcl {
    pub acl: Acl,
    pub max_priority: i32,
    pub default_priority: Option<i32>,
}

impl PriorityAcl {
    /// Agrees with Hadoop's `AppPriorityACLConfigurationParser`.
    pub(super) fn parse_all(text: &str) -> Option<Vec<Self>> {
        let brackets = text.split(']').filter_map(|piece| Some(java::trim(piece.split_once('[')?.1)));
        brackets.filter(|bracket| !bracket.is_empty()).map(Self::parse).collect()
    }

    fn parse(bracket: &str) -> Option<Self> {
        let (mut names, mut max_priority, mut default_priority) = (Vec::new(), None, None);
        for (field, value) in bracket.split(' ').filter_map(|pair| pair.split_once('=')) {
            match field.to_ascii_lowercase().as_str() {
                _ if value.is_empty() => {}
                // Hadoop takes the first list for users and the second for groups, whatever they are called.
                "user" | "group" => names.push(value),
                "max_priority" => max_priority = Some(value.parse().ok()?),
                "default_priority" => default_priority = Some(value.parse::<i32>().ok()?.max(0)),
                _ => return None,
            }
        }
        let acl = Acl::parse(&[names.first()?, " ", names.get(1).unwrap_or(&"")].concat());
        Some(Self { acl, max_priority: max_priority?, default_priority })
    }
}
