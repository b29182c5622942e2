//! The statuses with which containers end. Those below zero are Hadoop's `ContainerExitStatus`.

pub const SUCCESS: i32 = 0;
/// Its node was lost, or it was released.
pub const ABORTED: i32 = -100;
pub const PREEMPTED: i32 = -102;
pub const OVER_VIRTUAL_MEMORY: i32 = -103;
pub const OVER_PHYSICAL_MEMORY: i32 = -104;
pub const KILLED_BY_MASTER: i32 = -105;
/// The kernel killed it.
pub const SIGKILL: i32 = 137;

/// Whether an end counts as a failure of the task, or of the ApplicationMaster's attempt.
/// Agrees with Hadoop's `RMAppAttemptImpl` and `RMContainerAllocator`, for the statuses above.
pub fn is_own_fault(status: i32) -> bool {
    !matches!(status, SUCCESS | ABORTED | PREEMPTED | KILLED_BY_MASTER)
}
