//! The policies that the ResourceManager runs on a timer.

pub(super) const MONITORS_KEY: &str = "yarn.resourcemanager.scheduler.monitor.enable";
pub(super) const POLICIES_KEY: &str = "yarn.resourcemanager.scheduler.monitor.policies";
pub(super) const PREEMPTION_POLICY: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy";
