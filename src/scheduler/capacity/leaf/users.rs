//! The users of a leaf queue, counted as Hadoop's `UsersManager` counts them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use crate::cluster::{Admission, App, AppId, ByPartition, Cluster, PartitionId, Rules, UserId, blank};
use crate::config::{QueueConfig, Resources, java};
use crate::platform::Switch;
use crate::scheduler::view::UserLimit;

/// Which requests a node is offered to: Hadoop's `SchedulingMode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exclusivity {
    /// Those for its own partition.
    Respect,
    /// Those without a label, since its label is shared and its own partition wants nothing.
    Ignore,
}

/// Among whom a queue is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserSet {
    /// The users who are asking for more. Allocation goes by this.
    Active,
    /// All its users. Preemption within a queue goes by this.
    All,
}

/// One of the user limits that Hadoop keeps for a leaf.
#[derive(Clone, Copy, Debug)]
pub struct LimitKind {
    pub partition: PartitionId,
    pub exclusivity: Exclusivity,
    pub users: UserSet,
}

impl LimitKind {
    /// The limit by which a partition is handed out to those who ask for it.
    pub fn active(partition: PartitionId) -> Self {
        Self { partition, exclusivity: Exclusivity::Respect, users: UserSet::Active }
    }
}

#[derive(Clone, Debug, Default)]
pub struct UserUsage {
    /// With reservations.
    pub used: Resources,
    /// `used` as a fraction of the partition.
    ratio: f32,
    pub ams: Resources,
}
blank!(UserUsage);

/// One user in one leaf.
#[derive(Clone, Debug, Default)]
pub struct QueueUser {
    pub id: UserId,
    pub weight: f32,
    pub usage: ByPartition<UserUsage>,
    pub pending_apps: i32,
    pub active_apps: i32,
    asking_apps: u32,
    name_hash: i32,
    /// Its place among the users whom the queue knows now.
    present: Option<u64>,
    /// Its place among those whose use counts as an active user's. A user who comes back with a new attempt of an
    /// app that was still asking has none, though `asking_apps` says that it should.
    active: Option<u64>,
    /// The version of the limits at which it was last found forgotten.
    missed_at: Option<u64>,
}

impl QueueUser {
    fn has_only_pending_apps(&self) -> bool {
        self.present.is_some() && self.pending_apps > 0 && self.active_apps <= 0
    }
}

/// What all of a leaf's users hold in one partition.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// The sum of the users' fractions, with the errors that adding and subtracting floats has left in it.
    pub ratio: f32,
    pub used_by_active: Resources,
}
blank!(Totals);

/// Users in the order in which they entered one of Hadoop's hash tables, with the sum of their weights.
#[derive(Clone, Debug, Default)]
struct Members {
    users: BTreeMap<u64, u32>,
    entered: u64,
    most: usize,
    weight: f32,
    /// The number of them whose weights do not add exactly.
    fractional: u32,
}

/// Sums of sixteenths are exact in a float, up to a million.
fn adds_exactly(weight: f32) -> bool {
    (weight * 16.0).fract() == 0.0
}

impl Members {
    fn in_hash_order(&self, all: &[QueueUser], buckets: fn(usize) -> usize) -> Vec<u32> {
        let (mut users, buckets) = (Vec::from_iter(self.users.values().copied()), buckets(self.most));
        users.sort_by_key(|&user| java::bucket(all[user as usize].name_hash, buckets));
        users
    }

    fn add(&mut self, user: u32, all: &[QueueUser], buckets: fn(usize) -> usize) -> u64 {
        self.entered += 1;
        self.users.insert(self.entered, user);
        self.most = self.most.max(self.users.len());
        self.add_weight(all[user as usize].weight, all, buckets);
        self.entered
    }

    fn remove(&mut self, place: Option<u64>, all: &[QueueUser], buckets: fn(usize) -> usize) {
        if let Some(user) = place.and_then(|place| self.users.remove(&place)) {
            self.add_weight(-all[user as usize].weight, all, buckets);
        }
    }

    /// Weights that add exactly do so in any order. Others must be added in the order of Hadoop's table.
    fn add_weight(&mut self, weight: f32, all: &[QueueUser], buckets: fn(usize) -> usize) {
        if self.fractional == 0 && adds_exactly(weight) {
            self.weight += weight;
        } else {
            self.add_up_weights(all, buckets);
        }
    }

    fn add_up_weights(&mut self, all: &[QueueUser], buckets: fn(usize) -> usize) {
        let weights = self.in_hash_order(all, buckets).into_iter().map(|user| all[user as usize].weight);
        (self.weight, self.fractional) = weights.fold((0.0, 0), |(sum, fractional), weight| {
            (sum + weight, fractional + u32::from(!adds_exactly(weight)))
        });
    }
}

/// The version of the limits when one was last worked out, and that limit.
type CachedLimit = Option<(u64, UserLimit)>;

#[derive(Clone, Debug, Default)]
pub struct Users {
    all: Vec<QueueUser>,
    index_of: BTreeMap<UserId, u32>,
    present: Members,
    active: Members,
    totals: ByPartition<Totals>,
    /// The apps that count towards making their users active, and the number of those users.
    asking_apps: BTreeSet<AppId>,
    asking_users: u32,
    /// The users with only pending apps: now, and when any limit was last worked out.
    only_pending: u32,
    only_pending_counted: u32,
    /// Whether Hadoop may have forgotten a user who still has apps here.
    is_miscounted: bool,
    /// Moves whenever limits must be worked out again.
    version: u64,
    /// Hadoop's cache, by [`UserSet`] and [`Exclusivity`].
    limits: [[ByPartition<CachedLimit>; 2]; 2],
}

impl Index<u32> for Users {
    type Output = QueueUser;
    #[inline]
    fn index(&self, user: u32) -> &QueueUser {
        &self.all[user as usize]
    }
}

impl Users {
    /// The number of users that it has ever had.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The users whom the queue knows now, in the order in which they came.
    pub fn present(&self) -> impl Iterator<Item = &QueueUser> {
        self.present.users.values().map(|&user| &self[user])
    }

    #[inline]
    pub fn totals(&self, partition: PartitionId) -> &Totals {
        &self.totals[partition]
    }

    /// The number of users who share the queue, each counted by weight.
    #[inline]
    pub fn weight(&self, users: UserSet) -> f32 {
        if users == UserSet::Active { self.active.weight } else { self.present.weight }
    }

    /// The number of users among whom the AM limit is divided.
    pub fn sharing_am_limit(&self, rules: &Rules) -> u32 {
        let are_counted_already = rules.has(Switch::PendingUsersCountAsActive);
        self.asking_users + if are_counted_already { 0 } else { self.only_pending_counted }
    }

    /// Whether Hadoop may have forgotten a user who still has apps here.
    #[inline]
    pub fn is_miscounted(&self) -> bool {
        self.is_miscounted
    }

    /// Whether a user's apps are passed over since Hadoop has forgotten the user.
    #[inline]
    pub fn is_forgotten(&self, user: u32) -> bool {
        self.is_miscounted && (self[user].present.is_none() || self[user].missed_at == Some(self.version))
    }

    /// Notes that a forgotten user's app was passed over. Hadoop remembers that until limits are next worked
    /// out, even if the user comes back.
    pub fn note_missed(&mut self, user: u32) {
        self.all[user as usize].missed_at = Some(self.version);
    }

    /// Finds a user's place, and makes the user present.
    pub fn enter(&mut self, id: UserId, name: &str, config: &QueueConfig) -> u32 {
        let index = *self.index_of.entry(id).or_insert(self.all.len() as u32);
        if index as usize == self.all.len() {
            self.all.push(QueueUser { id, name_hash: java::hash_code(name), ..QueueUser::default() });
        }
        if self[index].present.is_none() {
            self.all[index as usize].weight = config.user_weight(name);
            let place = self.present.add(index, &self.all, java::concurrent_map_buckets);
            self.change(index, |user| user.present = Some(place));
        }
        index
    }

    pub fn add_pending_app(&mut self, app: &App) {
        self.change(app.user_index, |user| user.pending_apps += 1);
    }

    pub fn activate_app(&mut self, app: &App) {
        self.change(app.user_index, |user| {
            user.usage[app.am_partition()].ams += app.am_size();
            (user.pending_apps, user.active_apps) = (user.pending_apps - 1, user.active_apps + 1);
        });
    }

    /// Counts an attempt out, and forgets a user who then has none.
    pub fn remove_app(&mut self, app: &App) {
        let index = app.user_index;
        self.change(index, |user| match app.admission {
            Admission::Active => {
                user.usage[app.am_partition()].ams -= app.am_size();
                user.active_apps -= 1;
            }
            // Hadoop counts a held app out of its user's pending ones too, though it never counted it in.
            _ => user.pending_apps -= 1,
        });
        self.is_miscounted |= app.admission == Admission::Held;
        if self[index].pending_apps + self[index].active_apps == 0 {
            self.present.remove(self[index].present, &self.all, java::concurrent_map_buckets);
            self.active.remove(self[index].active, &self.all, java::hash_map_buckets);
            self.change(index, |user| {
                (user.pending_apps, user.active_apps, user.present, user.active) = (0, 0, None, None);
                user.usage = ByPartition::default();
            });
        }
    }

    /// Counts an app as asking for more containers, or for none, and says whether its user changed too. A user without
    /// active apps cannot start asking.
    pub fn set_asking(&mut self, rules: &Rules, id: AppId, index: u32, is_asking: bool) -> bool {
        let may_ask = self[index].active_apps > 0 || rules.has(Switch::PendingUsersCountAsActive);
        let has_changed = match is_asking {
            true => may_ask && self.asking_apps.insert(id),
            false => self.asking_apps.remove(&id),
        };
        let (user, step) = (&mut self.all[index as usize], if is_asking { 1 } else { -1 });
        if has_changed {
            user.asking_apps = user.asking_apps.wrapping_add_signed(step);
        }
        if !has_changed || user.asking_apps != u32::from(is_asking) {
            return false;
        }
        self.asking_users = self.asking_users.wrapping_add_signed(step);
        if user.present.is_some() && user.active.is_some() != is_asking {
            for (partition, usage) in user.usage.iter() {
                self.totals[partition].used_by_active += usage.used * step.into();
            }
            self.active.remove(user.active.take(), &self.all, java::hash_map_buckets);
            self.all[index as usize].active =
                is_asking.then(|| self.active.add(index, &self.all, java::hash_map_buckets));
        }
        true
    }

    /// Adds `amount`, which may be negative, to what a user holds. Each step rounds, so two do not cancel out.
    #[inline]
    pub fn add_use(&mut self, cluster: &Cluster, user: u32, partition: PartitionId, amount: Resources) {
        let (user, totals) = (&mut self.all[user as usize], &mut self.totals[partition]);
        if user.active.is_some() {
            totals.used_by_active += amount;
        }
        let usage = &mut user.usage[partition];
        usage.used += amount;
        let ratio = cluster.rules().calculator.ratio(&usage.used, &cluster.partition_size(partition));
        totals.ratio += ratio - usage.ratio;
        usage.ratio = ratio;
    }

    /// Works out every user's fractions afresh, for partitions of new sizes.
    pub fn recalculate_ratios(&mut self, cluster: &Cluster) {
        self.totals.iter_mut().for_each(|(_, totals)| totals.ratio = 0.0);
        if self.present.users.is_empty() {
            return;
        }
        for user in self.present.in_hash_order(&self.all, java::concurrent_map_buckets) {
            for (partition, usage) in self.all[user as usize].usage.iter_mut() {
                usage.ratio =
                    cluster.rules().calculator.ratio(&usage.used, &cluster.partition_size(partition));
                self.totals[partition].ratio += usage.ratio;
            }
        }
    }

    /// Reads the users' weights from new settings.
    pub fn set_weights(&mut self, config: &QueueConfig, names: &[String]) {
        self.all.iter_mut().for_each(|user| user.weight = config.user_weight(&names[user.id.index()]));
        self.present.add_up_weights(&self.all, java::concurrent_map_buckets);
        self.active.add_up_weights(&self.all, java::hash_map_buckets);
        self.outdate_limits();
    }

    #[inline]
    pub fn outdate_limits(&mut self) {
        self.version += 1;
    }

    /// A limit from Hadoop's cache, unless it must be worked out again.
    #[inline]
    pub fn cached_limit(&self, kind: LimitKind) -> Option<&UserLimit> {
        let cached = self.limits[kind.users as usize][kind.exclusivity as usize].get(kind.partition)?;
        cached.as_ref().filter(|(version, _)| *version == self.version).map(|(_, limit)| limit)
    }

    /// Hadoop counts the users who have only pending apps whenever it fills this cache, and at no other time.
    /// That count later changes AM limits.
    #[inline]
    pub fn cache_limit(&mut self, kind: LimitKind, limit: UserLimit) {
        *self.limits[kind.users as usize][kind.exclusivity as usize].entry(kind.partition) =
            Some((self.version, limit));
        self.only_pending_counted = self.only_pending;
    }

    fn change(&mut self, index: u32, change: impl FnOnce(&mut QueueUser)) {
        let user = &mut self.all[index as usize];
        self.only_pending -= u32::from(user.has_only_pending_apps());
        change(user);
        self.only_pending += u32::from(user.has_only_pending_apps());
    }
}
