//! The properties of the ResourceManager, but for preemption's.

use super::Group::*;
use super::Property as P;
use super::Scope::Cluster;
use super::Value::{Acl, Choice, Flag, Fraction, List, Number, Percent, Text, Whole};
use crate::config::{DEFAULT_CALCULATOR, DOMINANT_CALCULATOR};

#[rustfmt::skip]
pub(super) static PROPERTIES: &[P] = &[
    P::new(Cluster, Containers, "yarn.scheduler.capacity.resource-calculator", Choice(&[DEFAULT_CALCULATOR, DOMINANT_CALCULATOR]), DEFAULT_CALCULATOR).restart()
        .says("Resource calculator", "The default calculator counts memory alone; the dominant one counts every resource."),
    P::new(Cluster, Containers, "yarn.scheduler.minimum-allocation-mb", Whole("MB"), "1024").restart()
        .says("Minimum allocation (memory)", "Requests are rounded up to a multiple of this."),
    P::new(Cluster, Containers, "yarn.scheduler.maximum-allocation-mb", Whole("MB"), "8192")
        .says("Maximum allocation (memory)", "A larger request is refused."),
    P::new(Cluster, Containers, "yarn.scheduler.minimum-allocation-vcores", Whole("vcores"), "1").restart()
        .says("Minimum allocation (vcores)", "With the dominant calculator, requests are rounded up to a multiple of this."),
    P::new(Cluster, Containers, "yarn.scheduler.maximum-allocation-vcores", Whole("vcores"), "4")
        .says("Maximum allocation (vcores)", "A larger request is refused, under either calculator."),
    P::new(Cluster, Containers, "yarn.resource-types", List, "").since(2, 10).restart()
        .says("Custom resources", "Resources besides memory and vcores, such as yarn.io/gpu. They need the dominant calculator."),
    P::new(Cluster, Containers, "yarn.resource-types.*.minimum-allocation", Whole(""), "0").since(2, 10).restart()
        .says("Minimum allocation", "Requests for this resource are rounded up to a multiple of this."),
    P::new(Cluster, Containers, "yarn.resource-types.*.maximum-allocation", Whole(""), "").since(2, 10)
        .says("Maximum allocation", "A larger request for this resource is refused."),
    P::new(Cluster, Containers, "yarn.resource-types.*.units", Text, "").since(2, 10).restart()
        .says("Unit", "The unit in which nodes and apps count this resource, such as Gi."),
    P::new(Cluster, Capacity, "yarn.scheduler.capacity.legacy-queue-mode.enabled", Flag, "true").since(3, 4).restart()
        .says("Legacy queue mode", "When this is off, sibling queues may mix absolute resources, percentages and weights, which are served in that order."),
    P::new(Cluster, Users, "yarn.scheduler.capacity.user-limit-factor", Number, "1").since(3, 4)
        .says("Default user limit factor", "Applies to each leaf queue that does not set its own."),
    P::new(Cluster, Users, "yarn.scheduler.capacity.minimum-user-limit-percent", Percent, "100").since(3, 4)
        .says("Default minimum user limit", "Applies to each leaf queue that does not set its own."),
    P::new(Cluster, Users, "yarn.scheduler.capacity.user.max-parallel-apps", Whole("apps"), "2147483647").since(3, 3)
        .says("Parallel apps per user", "The most apps that each user may run at once, across all queues. Further apps wait."),
    P::new(Cluster, Users, "yarn.scheduler.capacity.user.*.max-parallel-apps", Whole("apps"), "").since(3, 3)
        .says("Parallel apps of one user", "The same limit for one user."),
    P::new(Cluster, Apps, "yarn.scheduler.capacity.maximum-am-resource-percent", Fraction, "0.1")
        .says("Default AM share", "The fraction of a queue that ApplicationMasters may hold. It applies to each leaf queue that does not set its own."),
    P::new(Cluster, Apps, "yarn.scheduler.capacity.maximum-applications", Whole("apps"), "10000")
        .says("Maximum apps", "The most apps, running or waiting, in the cluster. Each leaf queue gets a share in proportion to its capacity."),
    P::new(Cluster, Apps, "yarn.scheduler.capacity.global-queue-max-application", Whole("apps"), "-1").since(2, 9)
        .says("Maximum apps per queue", "Applies to each leaf queue that does not set its own, instead of its share of the cluster's limit."),
    P::new(Cluster, Apps, "yarn.scheduler.capacity.max-parallel-apps", Whole("apps"), "2147483647").since(3, 3)
        .says("Parallel apps per queue", "Applies to each queue that does not set its own, including root."),
    P::new(Cluster, Apps, "yarn.resourcemanager.am.max-attempts", Whole("attempts"), "2").restart()
        .says("AM attempts", "How often an app's ApplicationMaster may fail. Preemption and lost nodes do not count."),
    P::new(Cluster, Apps, "yarn.resourcemanager.am.global.max-attempts", Whole("attempts"), "").since(2, 10).not_in_3_1().restart().modelled()
        .says("Global maximum AM attempts", "The most attempts that an app may ask for. It defaults to “AM attempts”."),
    P::new(Cluster, Ordering, "yarn.cluster.max-application-priority", Whole(""), "0").since(2, 8).restart()
        .says("Highest app priority", "A higher priority is lowered to this, so at 0 priorities do nothing."),
    P::new(Cluster, Placement, "yarn.scheduler.capacity.queue-mappings", Text, "").since(2, 6)
        .says("Queue mappings", "Rules such as u:ann:etl,g:staff:adhoc,u:%user:users.%user. The first that matches places the app."),
    P::new(Cluster, Placement, "yarn.scheduler.capacity.queue-mappings-override.enable", Flag, "false").since(2, 6)
        .says("Mappings override", "Applies the rules also to apps that name a queue other than default."),
    P::new(Cluster, Placement, "yarn.scheduler.queue-placement-rules.app-name", Text, "").since(3, 2)
        .says("Mappings by app name", "Rules such as nightly:etl, tried after the others."),
    P::new(Cluster, Placement, "yarn.scheduler.capacity.mapping-rule-format", Choice(&["legacy", "json"]), "legacy").since(3, 4)
        .says("Mapping format", "Whether the rules come from the queue mappings or from JSON."),
    P::new(Cluster, Placement, "yarn.scheduler.capacity.mapping-rule-json", Text, "").since(3, 4)
        .says("Mapping rules in JSON", "An object whose rules each have a type, matches and a policy."),
    P::new(Cluster, Placement, "yarn.scheduler.capacity.mapping-rule-json-file", Text, "").since(3, 4).not_simulated()
        .says("Mapping rules file", "A file of JSON rules on the ResourceManager. Put its text in mapping-rule-json to simulate them."),
    P::new(Cluster, Placement, "yarn.scheduler.queue-placement-rules", List, "user-group").since(2, 9)
        .says("Placement rules", "user-group and app-name both apply the mappings."),
    P::new(Cluster, Access, "hadoop.user.group.static.mapping.overrides", Text, "dr.who=;").restart()
        .says("User groups", "As in ann=staff,etl;bob=staff, with the primary group first. Users have no other groups here."),
    P::new(Cluster, Access, "yarn.acl.enable", Flag, "false").restart()
        .says("Check ACLs", "When this is off, everyone may submit to every queue."),
    P::new(Cluster, Access, "yarn.admin.acl", Acl, "*").restart().not_simulated()
        .says("Administrators", "Who may administer the cluster. It gives no right to submit."),
    P::new(Cluster, Labels, "yarn.node-labels.enabled", Flag, "false").since(2, 7).restart().modelled()
        .says("Node labels", "A real cluster needs this to use labels. Here they are always on."),
    P::new(Cluster, Labels, "yarn.resourcemanager.node-labels.am.default-node-label-expression", Text, "").since(3, 4).restart()
        .says("Default label for ApplicationMasters", "The label for an ApplicationMaster that does not ask for one. It overrides the queue's default label."),
    P::new(Cluster, Labels, "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation", Flag, "false").since(3, 4).restart()
        .says("AMs on shared labels", "Lets an ApplicationMaster without a label run on nodes with a non-exclusive label."),
    P::new(Cluster, Labels, "yarn.node-labels.am.default-node-label-expression", Text, "").restart().modelled()
        .says("EMR's label for AMs", "On EMR, the label for an ApplicationMaster that does not ask for one. No other platform reads it."),
    P::new(Cluster, Labels, "yarn.node-labels.exclusive-enforced-partitions", List, "").since(2, 10).not_in_3_1().restart().not_simulated()
        .says("Enforced partitions", "Labels that an app must use for all its containers or none."),
    P::new(Cluster, AutoCreation, "yarn.scheduler.capacity.auto-queue-creation-v2.maximum-queue-depth", Whole("levels"), "2").since(3, 4)
        .says("Maximum auto-creation depth", "How many levels below a configured parent an auto-created leaf queue \
            may be. It applies to each parent that does not set its own."),
    P::new(Cluster, AutoCreation, "yarn.scheduler.capacity.auto-queue-creation-v2.queue-expiration-time", Whole("s"), "300").since(3, 4).restart().modelled()
        .says("Idle time before removal", "With AutoCreatedQueueDeletionPolicy among the monitors, an \
            auto-created queue is removed if it is idle at two checks this far apart."),
    P::new(Cluster, AutoCreation, "yarn.resourcemanager.monitor.capacity.queue-management.monitoring-interval", Whole("ms"), "1500").since(3, 1).restart().modelled()
        .says("Queue management interval", "With QueueManagementDynamicEditPolicy among the monitors, how \
            often the guarantees of idle auto-created queues are moved to busy ones."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled", Flag, "true").since(2, 9)
        .says("Multiple assignments per heartbeat", "When this is off, a node gets at most one container in each heartbeat."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.per-node-heartbeat.maximum-container-assignments", Whole("containers"), "100").since(2, 9)
        .says("Maximum containers per heartbeat", "The most containers that a node gets in one heartbeat; -1 means no limit."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments", Whole("containers"), "1").since(2, 8)
        .says("Off-switch containers per heartbeat", "The most containers that a node gets in one heartbeat for requests that name neither it nor its rack."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.node-locality-delay", Whole("offers"), "40")
        .says("Node locality delay", "How many scheduling opportunities a node-local request skips before it accepts another node in the same rack."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.rack-locality-additional-delay", Whole("offers"), "-1").since(2, 9)
        .says("Rack locality delay", "How many more opportunities it skips before it accepts any node. With -1, this is calculated from the cluster's size."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.rack-locality-full-reset", Flag, "true").since(2, 7)
        .says("Reset the delay after a rack-local container", "Resets the count of missed opportunities after a rack-local container, and not only after a node-local one."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.reservations-continue-look-all-nodes", Flag, "true").since(2, 6)
        .says("Keep looking after a reservation", "Lets an app at its limit release a reservation and use another node that has room."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", Whole("ms"), "1000").restart()
        .says("Heartbeat interval", "The time between a node's heartbeats. Here it is at most one second."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable", Flag, "false").since(3, 2).restart().not_simulated()
        .says("Heartbeat scaling", "Makes idle nodes send heartbeats more often than busy ones."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-min-ms", Whole("ms"), "1000").since(3, 2).restart().not_simulated()
        .says("Shortest heartbeat interval", "The lower bound of heartbeat scaling."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-max-ms", Whole("ms"), "1000").since(3, 2).restart().not_simulated()
        .says("Longest heartbeat interval", "The upper bound of heartbeat scaling."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-speedup-factor", Number, "1.0").since(3, 2).restart().not_simulated()
        .says("Heartbeat speed-up factor", "How strongly heartbeat scaling shortens the interval of an idle node."),
    P::new(Cluster, Heartbeat, "yarn.resourcemanager.nodemanagers.heartbeat-interval-slowdown-factor", Number, "1.0").since(3, 2).restart().not_simulated()
        .says("Heartbeat slow-down factor", "How strongly heartbeat scaling lengthens the interval of a busy node."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.schedule-asynchronously.enable", Flag, "false").restart()
        .says("Asynchronous scheduling", "A thread offers the nodes again and again, without waiting for their heartbeats. From 3.5 it is on by default."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.schedule-asynchronously.scheduling-interval-ms", Whole("ms"), "5").restart()
        .says("Scheduling interval", "How long that thread sleeps after each pass over the nodes."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.schedule-asynchronously.maximum-threads", Whole("threads"), "1").restart().not_simulated()
        .says("Scheduling threads", "How many threads make passes at once. Here there is one."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.schedule-asynchronously.maximum-pending-backlogs", Whole("proposals"), "100").restart().not_simulated()
        .says("Maximum pending proposals", "Passes pause while this many proposals wait to be committed. Here each is committed at once."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.multi-node-placement-enabled", Flag, "false").since(3, 2).restart()
        .says("Multi-node placement", "Each container goes to the first node with room, in the order of a sorting policy. Without a policy, only one node is used."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.multi-node-sorting.policy.names", List, "").since(3, 2).restart()
        .says("Node sorting policies", "The names of the policies that sort nodes for multi-node placement."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.multi-node-sorting.policy", Text, "").since(3, 2)
        .says("Default sorting policy", "One of those names. It applies to each leaf queue that does not set its own."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.multi-node-sorting.policy.*.class", Text, "").since(3, 2).restart()
        .says("Sorting policy class", "Hadoop has one, ResourceUsageMultiNodeLookupPolicy, which puts the least used node first."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.multi-node-sorting.policy.*.sorting-interval.ms", Whole("ms"), "1000").since(3, 2).restart()
        .says("Sorting interval", "How often the policy sorts the nodes, here in whole seconds. At 0 it sorts them for each container."),
    P::new(Cluster, Heartbeat, "yarn.scheduler.capacity.skip-allocate-on-nodes-with-reserved-containers", Flag, "false").since(3, 4)
        .says("Skip reserved nodes", "Makes multi-node placement skip nodes that hold a reservation."),
    P::new(Cluster, Other, "yarn.resourcemanager.scheduler.class", Text, "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler").restart()
        .says("Scheduler", "The Capacity Scheduler and the Fair Scheduler are simulated."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.workflow-priority-mappings", Text, "").since(2, 10).not_in_3_1().not_simulated()
        .says("Workflow priorities", "Gives apps a priority by their workflow tag. Apps have no tags here."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.workflow-priority-mappings-override.enable", Flag, "false").since(2, 10).not_in_3_1().not_simulated()
        .says("Workflow priorities override", "Applies them also to apps that ask for a priority."),
    P::new(Cluster, Other, "yarn.resourcemanager.application-tag-based-placement.enable", Flag, "false").since(3, 3).restart().not_simulated()
        .says("Placement by tag", "Maps an app by the user that its tag names. Apps have no tags here."),
    P::new(Cluster, Other, "yarn.resourcemanager.opportunistic-container-allocation.enabled", Flag, "false").since(2, 9).restart().not_simulated()
        .says("Opportunistic containers", "Containers that queue on nodes, outside the queues' limits."),
    P::new(Cluster, Other, "yarn.resourcemanager.placement-constraints.handler", Text, "disabled").since(3, 1).restart().not_simulated()
        .says("Placement constraints", "Lets apps ask for containers near or away from others."),
    P::new(Cluster, Other, "yarn.resourcemanager.reservation-system.enable", Flag, "false").since(2, 6).restart().not_simulated()
        .says("Reservation system", "Lets users book capacity ahead."),
    P::new(Cluster, Other, "yarn.scheduler.configuration.store.class", Text, "file").since(2, 9).restart().not_simulated()
        .says("Configuration store", "With any store but file, the live queues may differ from capacity-scheduler.xml."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.queue.auto.refresh.monitoring-interval", Whole("ms"), "5000").since(3, 4).restart().not_simulated()
        .says("Automatic refresh interval", "How often a monitor looks for changes to capacity-scheduler.xml."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.application.fail-fast", Flag, "false").since(3, 1).restart().not_simulated()
        .says("Fail fast on recovery", "Stops a restarting ResourceManager if an app's queue is gone."),
    P::new(Cluster, Other, "yarn.scheduler.capacity.user-metrics.enable", Flag, "false").restart().not_simulated()
        .says("Metrics by user", "Publishes metrics for each user. It changes no decision."),
    P::new(Cluster, Other, "yarn.resource-types.*.type", Text, "COUNTABLE").since(2, 10).restart().not_simulated()
        .says("Resource type", "Every resource is countable."),
    P::new(Cluster, Other, "yarn.resource-types.*.tags", List, "").since(2, 10).restart().not_simulated()
        .says("Resource tags", "Marks a resource as a volume, which is not counted."),
];
