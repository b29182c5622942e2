//! Instance types from which node pools are made.
//!
//! Sizes and prices are from aws/karpenter-provider-aws at 1d927085, and EMR's YARN memory from
//! awsdocs/amazon-emr-release-guide at d3592d59.

use super::{Machine, NodeGroup};

/// Where the figures come from, for showing beside them.
pub const CREDIT: &str = "Prices are EC2 on demand in us-east-1 on 2026-07-20, in US dollars and without \
    EMR's fee, from AWS's Karpenter. EMR's sizes are from its release guide of 2023.";

/// What a machine keeps for its operating system and daemons, unless it is sized as EMR does.
pub const KEPT_MB: u32 = 2048;

/// How much of a machine's memory is offered to YARN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sizing {
    /// All but [`KEPT_MB`].
    #[default]
    KeepsTwoGb,
    /// What Amazon EMR offers.
    Emr,
}

/// A kind of machine that can be rented.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstanceType {
    pub name: &'static str,
    pub machine: Machine,
    /// The memory that EMR offers to YARN.
    pub emr_memory_mb: u32,
    pub price_per_hour: f64,
}

const fn entry(name: &'static str, cores: u32, gib: u32, emr_memory_mb: u32, price: f64) -> InstanceType {
    InstanceType {
        name,
        machine: Machine { memory_mb: gib * 1024, cores },
        emr_memory_mb,
        price_per_hour: price,
    }
}

/// All known types, in the order in which they are offered.
pub const INSTANCE_TYPES: [InstanceType; 15] = [
    entry("m4.xlarge", 4, 16, 12_288, 0.200),
    entry("m4.2xlarge", 8, 32, 24_576, 0.400),
    entry("m4.4xlarge", 16, 64, 57_344, 0.800),
    entry("m5.xlarge", 4, 16, 12_288, 0.192),
    entry("m5.2xlarge", 8, 32, 24_576, 0.384),
    entry("m5.4xlarge", 16, 64, 57_344, 0.768),
    entry("m6g.xlarge", 4, 16, 11_712, 0.154),
    entry("m6g.2xlarge", 8, 32, 23_424, 0.308),
    entry("m6g.4xlarge", 16, 64, 54_272, 0.616),
    entry("r5.xlarge", 4, 32, 24_576, 0.252),
    entry("r5.2xlarge", 8, 64, 57_344, 0.504),
    entry("r5.4xlarge", 16, 128, 122_880, 1.008),
    entry("c5.xlarge", 4, 8, 6_144, 0.170),
    entry("c5.2xlarge", 8, 16, 12_288, 0.340),
    entry("c5.4xlarge", 16, 32, 24_576, 0.680),
];

/// The type of this name.
pub fn find(name: &str) -> Option<&'static InstanceType> {
    INSTANCE_TYPES.iter().find(|known| known.name == name)
}

impl InstanceType {
    /// The memory that one such machine offers to YARN.
    pub fn offered_mb(&self, sizing: Sizing) -> u32 {
        match sizing {
            Sizing::KeepsTwoGb => self.machine.memory_mb - KEPT_MB,
            Sizing::Emr => self.emr_memory_mb,
        }
    }

    /// A pool of `count` such machines.
    pub fn group(&self, name: &str, count: u32, sizing: Sizing) -> NodeGroup {
        let mut group = NodeGroup { name: name.to_owned(), count, ..NodeGroup::default() };
        self.apply(&mut group, sizing);
        group
    }

    /// Makes `group` a pool of such machines, and leaves the rest of it as it is.
    pub fn apply(&self, group: &mut NodeGroup, sizing: Sizing) {
        group.memory_mb = self.offered_mb(sizing);
        group.vcores = self.machine.cores;
        group.instance_type = Some(self.name.to_owned());
        group.machine = Some(self.machine);
        group.price_per_hour = Some(self.price_per_hour);
    }
}
