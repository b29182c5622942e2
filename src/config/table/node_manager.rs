//! The properties of a NodeManager that decide its size, and what its containers may use.

use super::Group::{Cpu, Memory, NodeSize};
use super::Property as P;
use super::Scope::{Cluster, Node};
use super::Value::{Choice, Flag, List, Number, Percent, Text, Whole};

const EXECUTORS: [&str; 2] = [
    "org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor",
    "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
];
const HANDLERS: [&str; 2] = [
    "org.apache.hadoop.yarn.server.nodemanager.util.DefaultLCEResourcesHandler",
    "org.apache.hadoop.yarn.server.nodemanager.util.CgroupsLCEResourcesHandler",
];

#[rustfmt::skip]
pub(super) static PROPERTIES: &[P] = &[
    P::new(Node, NodeSize, "yarn.nodemanager.resource.memory-mb", Whole("MB"), "-1")
        .says("Memory offered", "What a node offers to YARN, if its pool has no size. -1 means 8192, or the detected size."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource.cpu-vcores", Whole("vcores"), "-1")
        .says("Vcores offered", "What a node offers to YARN, if its pool has no size. -1 means 8, or the detected number."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource.detect-hardware-capabilities", Flag, "false").since(2, 8)
        .says("Detect hardware", "Where a size is -1, calculates it from the machine's memory and cores."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource.system-reserved-memory-mb", Whole("MB"), "-1").since(2, 8)
        .says("System reserved memory", "The memory that hardware detection leaves for the system. -1 leaves about 20%."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource.pcores-vcores-multiplier", Number, "1.0").since(2, 8)
        .says("Vcores per physical core", "How many vcores detection offers for each core."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource.count-logical-processors-as-cores", Flag, "false").since(2, 8).not_simulated()
        .says("Count hyperthreads", "Counts logical processors as cores. In Headroom, the pool gives the machine's number of cores."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource-type.*", Text, "").since(2, 10).not_simulated()
        .says("Custom resource offered", "How much of a custom resource a node offers. In Headroom, the pool gives this amount."),
    P::new(Node, NodeSize, "yarn.nodemanager.resource-plugins", List, "").since(2, 10).not_simulated()
        .says("Resource plugins", "Finds a node's GPUs and other devices. In Headroom, the pool lists them."),
    P::new(Cluster, NodeSize, "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs", Whole("s"), "3600").since(2, 9).restart().not_simulated()
        .says("Decommission timeout", "How long a leaving node may finish its work. In Headroom, each decommission event has its own timeout."),
    P::new(Node, Memory, "yarn.nodemanager.pmem-check-enabled", Flag, "true")
        .says("Check physical memory", "When the node polls, it kills a container that uses more memory than it was granted."),
    P::new(Node, Memory, "yarn.nodemanager.vmem-check-enabled", Flag, "true")
        .says("Check virtual memory", "When the node polls, it kills a container whose virtual memory is over its limit."),
    P::new(Node, Memory, "yarn.nodemanager.vmem-pmem-ratio", Number, "2.1")
        .says("Virtual memory ratio", "A container's limit of virtual memory is this many times its size."),
    P::new(Node, Memory, "yarn.nodemanager.resource.memory.enforced", Flag, "true").since(3, 1)
        .says("Leave limits to cgroups", "While this is on, the node does not poll, even if cgroups set no limit."),
    P::new(Node, Memory, "yarn.nodemanager.resource.memory.enabled", Flag, "false").since(2, 9)
        .says("Memory cgroups", "Lets the kernel limit each container to its allocation."),
    P::new(Node, Memory, "yarn.nodemanager.elastic-memory-control.enabled", Flag, "false").since(3, 2)
        .says("Elastic memory", "Lets containers exceed their size until the node as a whole runs out."),
    P::new(Node, Memory, "yarn.nodemanager.container-monitor.interval-ms", Whole("ms"), "")
        .says("Polling interval", "The time between checks of containers' memory. It defaults to the resource monitor interval."),
    P::new(Node, Memory, "yarn.nodemanager.resource-monitor.interval-ms", Whole("ms"), "3000").since(2, 8)
        .says("Resource monitor interval", "The time between measurements of the node, and by default of its containers."),
    P::new(Node, Memory, "yarn.nodemanager.container-monitor.enabled", Flag, "true").since(2, 9)
        .says("Container monitor", "When this is off, the node never polls its containers."),
    P::new(Node, Memory, "yarn.nodemanager.resource.memory.cgroups.soft-limit-percentage", Percent, "90.0").since(2, 9).not_simulated()
        .says("Soft memory limit", "Under memory pressure, the kernel reclaims what a container uses above this percentage of its size."),
    P::new(Node, Memory, "yarn.nodemanager.resource.memory.cgroups.swappiness", Whole(""), "0").since(2, 9).not_simulated()
        .says("Swappiness", "How readily the kernel swaps out a container's memory."),
    P::new(Node, Cpu, "yarn.nodemanager.container-executor.class", Choice(&EXECUTORS), EXECUTORS[0])
        .says("Container executor", "CPU limits need the Linux executor."),
    P::new(Node, Cpu, "yarn.nodemanager.resource.cpu.enabled", Flag, "false").since(2, 9)
        .says("CPU cgroups", "Shares a busy node's cores among containers by their vcores."),
    P::new(Node, Cpu, "yarn.nodemanager.linux-container-executor.resources-handler.class", Choice(&HANDLERS), HANDLERS[0])
        .says("Resources handler", "The cgroups handler is the older way to turn CPU cgroups on."),
    P::new(Node, Cpu, "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage", Flag, "false").since(2, 6)
        .says("Strict CPU limits", "Limits a container to its vcores' share of the node, even while the node is idle."),
    P::new(Node, Cpu, "yarn.nodemanager.resource.percentage-physical-cpu-limit", Percent, "100").since(2, 6)
        .says("CPU for containers", "The percentage of the machine's cores that all containers together may use."),
];
