//! The order in which a leaf serves its apps. Agrees with Hadoop's `FifoOrderingPolicy` and `FairOrderingPolicy`.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{App, AppId, ByPartition, Cluster, PartitionId, blank};
use crate::config::AppOrdering;
use crate::platform::Switch;

/// An app's place in its leaf's order. Lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AppTurn {
    /// Its priority, or under fair ordering what it held when it was last measured.
    rank: u64,
    age: u32,
    pub app: AppId,
    pub user_index: u32,
}
blank!(BTreeSet<AppTurn>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    turn: AppTurn,
    /// The memory that it used and asked for when it was last measured.
    measured_mb: (i64, i64),
}

#[derive(Clone, Debug)]
pub struct ActiveApps {
    ordering: AppOrdering,
    /// Whether size-based weight is not a number for an app that holds and asks for nothing, so that only its age counts.
    places_new_apps_by_age: bool,
    /// The highest `age` that any turn has had.
    youngest: u32,
    /// Those that have been placed by age.
    placed_by_age: BTreeSet<AppTurn>,
    entries: BTreeMap<AppId, Entry>,
    turns: BTreeSet<AppTurn>,
    /// Those that ask for each partition, in order.
    asking: ByPartition<BTreeSet<AppTurn>>,
    /// Those that fair ordering has yet to measure again. Hadoop does so only when it next needs the order.
    unmeasured: BTreeSet<AppId>,
}

impl Default for ActiveApps {
    fn default() -> Self {
        let (placed_by_age, entries, turns, asking, unmeasured) = Default::default();
        Self {
            ordering: AppOrdering::Fifo,
            places_new_apps_by_age: false,
            youngest: 0,
            placed_by_age,
            entries,
            turns,
            asking,
            unmeasured,
        }
    }
}

impl ActiveApps {
    pub fn len(&self) -> usize {
        self.turns.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub fn turns(&self) -> impl DoubleEndedIterator<Item = AppTurn> {
        self.turns.iter().copied()
    }

    /// In the order in which they were last served.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = AppId> {
        self.turns().map(|turn| turn.app)
    }

    /// Those that ask for a partition, in order.
    #[inline]
    pub fn asking_for(&self, partition: PartitionId) -> &BTreeSet<AppTurn> {
        &self.asking[partition]
    }

    /// The turn that an app has, or would have if it became active.
    pub fn turn_of(&self, id: AppId, app: &App) -> AppTurn {
        self.entries.get(&id).map_or_else(|| self.turn(id, app, (0, 0)), |entry| entry.turn)
    }

    pub fn add(&mut self, id: AppId, app: &App) {
        self.insert(id, app, (0, 0));
    }

    pub fn remove(&mut self, id: AppId, app: &App) {
        let Some(Entry { turn, .. }) = self.entries.remove(&id) else { return };
        self.turns.remove(&turn);
        self.placed_by_age.remove(&turn);
        self.unmeasured.remove(&id);
        app.asked_partitions().iter().for_each(|&partition| self.set_asking(turn, partition, false));
    }

    /// Follows an app that may have begun or ceased to ask for a partition.
    pub fn update_asking(&mut self, id: AppId, app: &App) {
        let Some(&Entry { turn, .. }) = self.entries.get(&id) else { return };
        for &partition in app.asked_partitions() {
            let is_asking = app.asks().iter().any(|ask| ask.count > 0 && ask.partition == partition);
            self.set_asking(turn, partition, is_asking);
        }
    }

    /// Notes that what an app holds has changed.
    #[inline]
    pub fn use_changed(&mut self, id: AppId) {
        if self.ordering != AppOrdering::Fifo {
            self.unmeasured.insert(id);
        }
    }

    /// Notes that an app's ApplicationMaster has set an ask.
    pub fn demand_changed(&mut self, id: AppId) {
        if self.ordering == (AppOrdering::Fair { size_based_weight: true }) {
            self.unmeasured.insert(id);
        }
    }

    #[inline]
    pub fn is_sorted(&self) -> bool {
        self.unmeasured.is_empty()
    }

    /// Brings the order up to date.
    pub fn sort(&mut self, cluster: &Cluster) {
        while let Some(id) = self.unmeasured.pop_first() {
            let app = &cluster[id];
            self.remove(id, app);
            self.insert(id, app, app.used_and_pending_mb());
        }
    }

    /// Takes on an ordering policy, which in Hadoop starts from the apps' old measures.
    pub fn set_ordering(&mut self, cluster: &Cluster, ordering: AppOrdering) {
        let places_new_apps_by_age = cluster.rules().has(Switch::SizeBasedWeightPlacesNewAppsByAge);
        let old = std::mem::replace(self, Self { ordering, places_new_apps_by_age, ..Self::default() });
        for AppTurn { app, .. } in old.turns {
            self.insert(app, &cluster[app], old.entries[&app].measured_mb);
        }
    }

    fn insert(&mut self, id: AppId, app: &App, measured_mb: (i64, i64)) {
        let turn = self.turn(id, app, measured_mb);
        self.entries.insert(id, Entry { turn, measured_mb });
        self.turns.insert(turn);
        if self.is_placed_by_age(measured_mb) {
            self.placed_by_age.insert(turn);
        }
        self.youngest = self.youngest.max(turn.age);
        self.update_asking(id, app);
    }

    fn set_asking(&mut self, turn: AppTurn, partition: PartitionId, is_asking: bool) {
        let asking = &mut self.asking[partition];
        _ = if is_asking { asking.insert(turn) } else { asking.remove(&turn) };
    }

    fn is_placed_by_age(&self, measured_mb: (i64, i64)) -> bool {
        self.places_new_apps_by_age
            && measured_mb == (0, 0)
            && self.ordering == (AppOrdering::Fair { size_based_weight: true })
    }

    /// The rank that comes just before the first younger app, or after all if there is none.
    fn rank_by_age(&self, age: u32) -> u64 {
        // The search is left out for the youngest app, which is the usual one.
        let may_have_younger = age < self.youngest;
        let younger = self.turns.iter().take_while(|_| may_have_younger).find(|turn| turn.age > age);
        match younger.filter(|younger| younger.rank < u64::MAX) {
            Some(younger) => self.turns.range(..*younger).next_back().map_or(0, |older| older.rank),
            None => u64::MAX,
        }
    }

    fn turn(&self, id: AppId, app: &App, (used_mb, pending_mb): (i64, i64)) -> AppTurn {
        let (rank, age) = match self.ordering {
            AppOrdering::Fifo => (i32::MAX.abs_diff(app.priority).into(), id.0),
            _ if self.is_placed_by_age((used_mb, pending_mb)) => {
                (self.rank_by_age(app.attempt_order), app.attempt_order)
            }
            AppOrdering::Fair { size_based_weight } => {
                // With size-based weight, an app that wants more in all may hold more before it yields.
                let weight = match size_based_weight && used_mb != 0 {
                    true => libm::log1p((used_mb + pending_mb) as f64) / std::f64::consts::LN_2,
                    false => 1.0,
                };
                // The bits of a float that is not negative sort as it does.
                let rank = (used_mb as f64 / weight).to_bits();
                // It goes before a younger app that only age can be compared with.
                let mut ahead = self.placed_by_age.iter().take_while(|new| new.rank < rank);
                (
                    ahead.find(|new| new.age > app.attempt_order).map_or(rank, |new| new.rank),
                    app.attempt_order,
                )
            }
        };
        AppTurn { rank, age, app: id, user_index: app.user_index }
    }
}
