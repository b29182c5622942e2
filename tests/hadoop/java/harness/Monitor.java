package harness;

import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;

/** Calls Hadoop's preemption policy as its {@code SchedulingMonitor} does, but in simulated time. */
final class Monitor {
  private final Manager rm;
  private final ProportionalCapacityPreemptionPolicy policy;
  private long nowMs;
  private long nextRoundMs;

  /** The first round is due in the second {@code now}. */
  Monitor(Manager rm, long now) {
    this.rm = rm;
    policy = new ProportionalCapacityPreemptionPolicy(rm.getRMContext(), rm.capacityScheduler(), () -> nowMs);
    if (policy.getMonitoringInterval() <= 0) throw new IllegalArgumentException("the interval is not positive");
    nextRoundMs = now * 1000;
  }

  void runDue(long now) {
    nowMs = now * 1000;
    while (nextRoundMs <= nowMs) {
      // A round rereads the interval, but the timer learns of that only at its next tick.
      long intervalMs = policy.getMonitoringInterval();
      if (intervalMs <= 0) return;
      nextRoundMs += intervalMs;
      try {
        policy.editSchedule();
      } catch (RuntimeException skipped) {
        Main.explain("round at " + now + " skipped", skipped);
      }
      rm.drain();
    }
  }
}
