//! The plain heartbeat: under the memory calculator, of an unlabelled node without killable containers.
//!
//! Most are plain. The rules are written once, and compiled a second time for these with all else left out.

use std::fmt::Debug;

use super::amount::Amount;
use super::{Node, PartitionId, Scheduler};
use crate::config::{Calculator, Resources};

/// What a heartbeat is worked out in: `i64` if it is plain, and else [`Resources`].
pub(super) trait Beat: Amount {
    const IS_PLAIN: bool;

    /// A value that is its type's default in a plain heartbeat, as a constant there.
    #[inline(always)]
    fn unless_plain<T: Debug + Default + PartialEq>(value: T) -> T {
        debug_assert!(!Self::IS_PLAIN || value == T::default(), "{value:?} is not plain");
        if Self::IS_PLAIN { T::default() } else { value }
    }
}

impl Beat for i64 {
    const IS_PLAIN: bool = true;
}

impl Beat for Resources {
    const IS_PLAIN: bool = false;
}

impl Scheduler {
    /// A run that skips nothing has no plain heartbeats, so the tests that compare with it check these too.
    #[inline(always)]
    pub(super) fn is_plain(&self, node: &Node) -> bool {
        self.rules.calculator == Calculator::Memory && self.is_ordinary(node)
    }

    /// Whether its heartbeat is plain but for the calculator. Leaves' lulls are kept for these.
    #[inline(always)]
    pub(super) fn is_ordinary(&self, node: &Node) -> bool {
        node.partition == PartitionId::UNLABELLED && !node.has_killable && !self.beats.skips_nothing
    }
}
