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
