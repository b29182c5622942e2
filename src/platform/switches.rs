//! The rules in which Hadoop's versions differ from 3.4, in one table.

use serde::{Deserialize, Serialize};

use super::Version;

// Sets of versions, with a bit for each of `Version::SIMULATED`.
const V2_10: u8 = 1;
const V3_1: u8 = 1 << 1;
const V3_2: u8 = 1 << 2;
const V3_3: u8 = 1 << 3;
const V3_5: u8 = 1 << 5;
const UP_TO_3_1: u8 = V2_10 | V3_1;
const UP_TO_3_2: u8 = UP_TO_3_1 | V3_2;
const UP_TO_3_3: u8 = UP_TO_3_2 | V3_3;

macro_rules! switches {
    ($($name:ident, $versions:expr, $behaviour:literal;)*) => {
        /// A behaviour that some versions have, and 3.4 does not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Switch {
            $(#[doc = $behaviour] $name),*
        }

        const TABLE: &[(Switch, u8, &str)] = &[$((Switch::$name, $versions, $behaviour)),*];
    };
}

switches! {
    // What is loaded.
    NoAbsoluteResources, V2_10,
        "A capacity cannot be given as absolute resources.";
    NoAbsoluteResourcesForLabels, UP_TO_3_1,
        "A capacity for a node label cannot be given as absolute resources.";
    AbsoluteCapacityIgnoresCustomResources, V3_1,
        "Custom resources in an absolute capacity are ignored. Only memory and vcores count.";
    CapacityMustBeGiven, V2_10,
        "A queue without a capacity is refused.";
    CapacityAboveMaximumRefused, UP_TO_3_3,
        "A queue whose absolute capacity is above its absolute maximum capacity is refused.";
    ChildrenFollowParentsCapacityType, UP_TO_3_3,
        "A queue must use absolute resources if its parent does, and may not otherwise. Only root's children may mix them with percentages.";
    NoWeights, UP_TO_3_3,
        "A capacity cannot be a weight, or a capacity vector that contains percentages.";
    EmptyAbsoluteCapacityIsAbsolute, V3_5,
        "A capacity of zero memory and zero vcores is recognised as absolute resources.";
    CustomResourcesLoadWithAnyCalculator, V2_10,
        "Custom resources are accepted with the default resource calculator, which ignores them.";
    RootHasOnlyItsOwnLabels, UP_TO_3_3,
        "No queue gets capacity on a node label unless root has a setting for that label.";
    RootLabelCapacityIsRead, UP_TO_3_1,
        "Root's capacity for a node label is 0 unless it is set.";
    UserLimitPercentIsWhole, UP_TO_3_3,
        "A minimum-user-limit-percent that is not a whole number is refused.";
    UserWeightsNeedPlainNames, UP_TO_3_3,
        "A user's weight is ignored unless the name has only ASCII letters, digits and underscores.";
    MaximumAllocationNotInherited, UP_TO_3_2,
        "A queue does not inherit its parent's maximum allocation.";
    LifetimesOnlyOnLeaves, V3_1,
        "Application lifetimes are read only on leaf queues, and a default lifetime requires a maximum lifetime.";
    AssignmentsUnlimitedByDefault, V3_1,
        "By default there is no limit on the containers that a node gets per heartbeat. Other versions allow 100.";
    RefreshKeepsAssignmentLimits, V3_1,
        "refreshQueues does not change the limit on containers per heartbeat.";
    RefreshKeepsMonitors, V2_10,
        "refreshQueues does not start or stop the preemption monitor.";
    ManagedLeavesReadOnlyTemplate, UP_TO_3_3,
        "A leaf queue that is created by auto-create-child-queue uses only its template. It ignores cluster-wide defaults and absolute resources.";
    DrainingQueueCannotStart, V3_1,
        "refreshQueues cannot start a stopped queue that still has apps.";
    QueueMustStopBeforeRefresh, UP_TO_3_1,
        "A queue must be stopped by an earlier refreshQueues before it can be removed or turned into a parent.";
    HeartbeatIntervalMustBePositive, UP_TO_3_1,
        "A heartbeat interval of 0 or less is refused, and not replaced by the default.";
    AsynchronousByDefault, V3_5,
        "Scheduling is asynchronous unless it is turned off.";

    // When and how nodes are offered.
    PassEndsAtLastNode, V2_10,
        "Each pass of asynchronous scheduling visits the nodes from a random one to the last, and then all nodes again.";
    MultiNodePassStopsAtEachNode, V3_2 | V3_3,
        "With multi-node placement, each pass of asynchronous scheduling loops over the nodes, and schedules each node's partition.";
    MultiNodePassRepeatsPartition, V3_5,
        "With multi-node placement, each pass of asynchronous scheduling schedules a partition as many times as it has nodes.";
    MultiNodeStopsAtFullPartition, V3_2 | V3_3,
        "Multi-node placement allocates no new containers in a fully used partition, and fulfils reservations only when the partition is fully used.";
    MultiNodeReservationHoldsLeaf, V3_2,
        "Multi-node placement reserves the first node that lacks room. The leaf queue then gets nothing until that node is sorted first again and has room.";
    MultiNodeOfferCountsOnce, V3_5,
        "While a request waits to borrow a non-exclusive label, a multi-node scheduling attempt counts as only one missed opportunity.";

    // Where apps go, and which are let in.
    QueuesKnownByShortName, UP_TO_3_2,
        "Queues are identified by their short names and not by their paths, so two leaf queues cannot have the same name.";
    FirstMatchingMappingDecides, UP_TO_3_3,
        "The first queue mapping that matches an app is final, and no mapping falls back to the default queue.";
    MappingsAreNotLookedUp, UP_TO_3_2,
        "An app that is mapped to a missing queue is rejected, and mappings do not support %secondary_group.";
    MappingsHaveNoParents, V2_10,
        "A queue mapping cannot name a parent queue, and a group mapping cannot use %user as its queue.";
    MappingKeepsQueueOfOtherCase, V3_1 | V3_2 | V3_3,
        "If the mapped queue's name differs from the requested queue's only in case, the app stays in the requested queue.";
    NoMappingsByAppName, UP_TO_3_1,
        "Apps cannot be mapped by their names.";
    QueueMaximumAllocationNotChecked, V3_1,
        "A request is checked only against the cluster's maximum allocation, not its queue's.";
    AmRoundedToClusterMaximum, UP_TO_3_1,
        "An ApplicationMaster's size may be rounded up past its queue's maximum allocation.";
    EmptyAmLabelIsKept, UP_TO_3_3,
        "An ApplicationMaster that asks for the empty label does not get its queue's default label.";
    MaximumAppsByOnePartition, UP_TO_3_3,
        "A leaf queue's share of maximum-applications is calculated from its capacity in the default partition or, with absolute resources, from its capacity on a single label.";
    ManagedLeavesLimitApps, UP_TO_3_3,
        "maximum-applications also limits a leaf queue that is created by auto-create-child-queue.";
    AbsoluteQueuesIgnoreMaximumApps, V3_1,
        "A leaf with absolute resources ignores its own maximum-applications.";
    CreatedQueuesHaveLifetimes, V3_5,
        "The application lifetimes of an auto-created queue also apply to the app for which the queue is created.";

    // Limits.
    GuaranteeRoundedUp, V2_10,
        "When the user limit and the AM limit are calculated, a queue's guarantee is rounded up to a multiple of the minimum allocation.";
    MaximumRoundedDown, V2_10,
        "A queue's maximum capacity is rounded down to a multiple of the minimum allocation.";
    AbsoluteShareDividedByParents, V3_1,
        "With absolute resources, a queue's share of the cluster is miscalculated: its share of its parent is divided by the parent's share, not multiplied by it.";
    NegativeUserLimitFactorIsLiteral, UP_TO_3_3,
        "A user-limit-factor of -1 does not mean no limit. It makes the queue reject every user's apps.";
    UserLimitNeedsGuarantee, UP_TO_3_3,
        "In a queue without a guarantee, a user's limit is the minimum allocation times user-limit-factor.";
    EvenShareOmitsCustomResources, V3_1,
        "When a queue is divided equally among its active users, each user's share of every custom resource is 0.";
    RefreshStartsAppsByClusterSize, UP_TO_3_3,
        "During refreshQueues, a queue's AM limit is briefly calculated from the whole cluster, so extra apps may start.";
    NewManagedLeafHasWholeCluster, V3_1 | V3_2 | V3_3,
        "When auto-create-child-queue creates a leaf queue, its first AM limit is calculated from the whole cluster, and its siblings' limits are not updated.";
    PendingUsersCountAsActive, V3_1,
        "A user whose apps are all blocked by the AM limit still counts as active, which lowers the other users' limit.";
    AmLimitByDominantShare, UP_TO_3_1,
        "The AM limit is checked only for the dominant resource, not for each resource.";
    AmLimitBaseByDominantShare, V3_1,
        "The AM limit is calculated from the queue's guarantee or from the resources that other queues leave it, whichever has the larger dominant share.";

    // Assigning containers.
    AssignsAfterReservation, UP_TO_3_2,
        "After a node's reservation is fulfilled or cancelled, the node can get more containers in the same heartbeat.";
    ChildLimitCappedByParent, UP_TO_3_3,
        "A queue's maximum capacity is rounded down to a multiple of the minimum allocation before its headroom is calculated.";
    HeadroomByDominantShare, UP_TO_3_3,
        "A container is checked against its queue's headroom only for the dominant resource, not for each resource.";
    NodeSizeByDominantShare, UP_TO_3_2,
        "A container is checked against a node's size only for the dominant resource, so it may reserve a node that is too small.";
    ExcessByDominantShare, UP_TO_3_1,
        "Only the dominant resource decides whether an app must release a reservation to stay within its limits.";
    BlockedLeafHoldsParentsHeadroom, V3_1,
        "If a leaf queue's next container exceeds its headroom, all of its parent's headroom is withheld from the other queues.";
    ReservationsStayOnLabelledNodes, V3_1,
        "An app never releases a reservation in order to get a container on a labelled node.";
    FairTiesGoToOlderApp, UP_TO_3_2,
        "With the fair ordering policy, a tie goes to the app that was submitted first, not to the attempt that started first.";
    SizeBasedWeightPlacesNewAppsByAge, V3_1,
        "With size-based weight, an app that is waiting for its ApplicationMaster is placed in the order by its age, and not ahead of all other apps.";
    QueuesWithoutGuaranteeNotLast, V2_10,
        "A queue with a capacity of 0 may be served before queues that have a guarantee.";
    QueueTiesNeedTwoAbsoluteCapacities, UP_TO_3_3,
        "Absolute resources break a tie between two queues only if both queues have them.";
    MissingResourceStopsShares, V3_1,
        "If the nodes have none of some resource, the dominant resource calculator compares each resource separately, and not by dominant share.";

    // Preemption.
    PreemptionSharesByGuaranteeAlone, UP_TO_3_3,
        "Preemption divides unused capacity in proportion to the queues' guarantees, even if the guarantees round to 0.";
    EmptyManagedParentIsNoLeaf, UP_TO_3_3 | V3_5,
        "Preemption keeps working while a parent with auto-create-child-queue has no leaf queues. In 3.4 it fails with an exception.";
    UnderservedQueuesNeverCleared, V3_1,
        "Once a queue has been below its ideal share, intra-queue preemption considers it in every later round.";
    ReservationsLoseTheirLabel, V3_1,
        "On a labelled node, preemption first selects reservations and the containers that came from them, even finished ones, and then fails to kill them.";
    PreemptionIgnoresMaximumOnSharedLabels, V2_10,
        "On a non-exclusive label, preemption does not cap a queue's ideal share at its maximum capacity.";
    ProtectedAmsByClusterShare, V2_10,
        "The amount of ApplicationMasters that preemption spares is calculated from the whole cluster, including labelled nodes.";

    // The Fair Scheduler.
    FairKnowsOnlyMemoryAndVcores, V2_10,
        "The Fair Scheduler divides and rounds only memory and vcores, and drf compares them with less precision, as 32-bit floats.";
    FairFileMayHaveDoctype, UP_TO_3_2,
        "An allocation file may have a DOCTYPE declaration.";
    FairAmountsHaveNoNames, UP_TO_3_1,
        "Resources in an allocation file cannot be written as memory-mb=4096, vcores=4.";
    FairAmountsAreSearchedFor, UP_TO_3_2,
        "In an allocation file, any other text around the numbers of a resource setting is ignored, including a minus sign.";
    FairParentMayHaveAmShare, UP_TO_3_1,
        "A parent queue may have a maxAMShare, which has no effect.";
    FairQueueHasNoMaximumAllocation, UP_TO_3_1,
        "The Fair Scheduler has no maxContainerAllocation, and refreshQueues does not change its maximum allocation.";
    FairDefaultQueueAlwaysExists, UP_TO_3_3,
        "The Fair Scheduler always has the queue root.default, even if the allocation file does not list it.";
    FairRulesOfHadoop2, UP_TO_3_2,
        "Placement rules are applied after the ApplicationMaster's request is checked. Only nestedUserQueue can contain another rule, and it cannot be the last rule.";
    FairSecondaryGroupsOmitPrimary, UP_TO_3_3,
        "The placement rule secondaryGroupExistingQueue skips the user's primary group.";
    FairZeroMaximumNotChecked, UP_TO_3_1,
        "If a queue's maxResources allows none of a resource, a request for that resource waits, and is not rejected.";
    FairAmShareOmitsCustomResources, UP_TO_3_2,
        "If a queue's fair share has none of a custom resource, maxAMShare lets its ApplicationMasters have none of it either.";
    FairMinimumComparedWithOtherQueue, V3_1 | V3_2,
        "When drf compares two queues, it checks the second queue's minResources against the first queue's usage by mistake.";
    FairQueuesSortedInPlace, UP_TO_3_1,
        "A parent queue sorts its children starting from their previous order, which changes the result when drf's comparisons are inconsistent.";
    FairSumOfMaximumsOverflows, V3_1,
        "If a queue with maxResources comes before a sibling without it, the siblings' fair shares add up to no more than the maxResources that are set, because of an overflow.";
    FairNodeSizeByMemory, UP_TO_3_1,
        "Under the Fair Scheduler, a container may reserve a node that has too few vcores for it.";
    FairMinShareTimeoutRunsOn, UP_TO_3_1,
        "The timer of minSharePreemptionTimeout is reset only when a leaf queue holds exactly its minimum share, not when it holds more.";
    FairVictimsCountedLate, V2_10,
        "The containers that are preempted for one starved app may together take another app below its fair share.";
    FairVictimsFromAllNodes, V3_1 | V3_2,
        "If preempting on a request's preferred nodes would kill an ApplicationMaster, all nodes are searched, and the first one with the fewest ApplicationMasters to kill is chosen.";
}

impl Switch {
    /// Every switch, in the order of the table.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// Its name in JSON and in the docs, such as `no_weights`.
    pub fn name(self) -> String {
        serde_json::to_string(&self).unwrap_or_default().replace('"', "")
    }

    /// What a version that has it does, as a sentence.
    pub fn behaviour(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub fn is_in(self, version: Version) -> bool {
        TABLE[self as usize].1 & (1 << version.simulated_index()) != 0
    }
}

/// The rules of one version of Hadoop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    /// The simulated line, which decides what settings are read.
    pub version: Version,
    /// A bit for each switch.
    on: [u64; TABLE.len().div_ceil(64)],
}

impl Switches {
    pub fn of(version: Version) -> Self {
        let none = Self { version: version.simulated(), on: Default::default() };
        Switch::all().filter(|switch| switch.is_in(version)).fold(none, Self::flipped)
    }

    #[inline]
    pub fn has(self, switch: Switch) -> bool {
        self.on[switch as usize / 64] & (1 << (switch as u32 % 64)) != 0
    }

    /// The `user-limit-factor` that lets one user fill the cluster. Without -1, that takes 1000 in a queue of 0.1%.
    pub fn unlimited_user_limit_factor(self) -> f32 {
        if self.has(Switch::NegativeUserLimitFactorIsLiteral) { 1000.0 } else { -1.0 }
    }

    /// Whether a `user-limit-factor` means that there is no limit.
    pub fn lifts_user_limit(self, factor: f32) -> bool {
        factor == -1.0 && !self.has(Switch::NegativeUserLimitFactorIsLiteral)
    }

    /// The default of a property, where this version's is not that of 3.4.
    pub fn default_of(self, key: &str) -> Option<&'static str> {
        match key.strip_prefix("yarn.scheduler.capacity.")? {
            "schedule-asynchronously.enable" if self.has(Switch::AsynchronousByDefault) => Some("true"),
            "per-node-heartbeat.maximum-container-assignments"
                if self.has(Switch::AssignmentsUnlimitedByDefault) =>
            {
                Some("-1")
            }
            _ => None,
        }
    }

    /// The same rules with one switch the other way.
    pub fn flipped(mut self, switch: Switch) -> Self {
        self.on[switch as usize / 64] ^= 1 << (switch as u32 % 64);
        self
    }
}

impl Default for Switches {
    fn default() -> Self {
        Self::of(Version::DEFAULT)
    }
}
