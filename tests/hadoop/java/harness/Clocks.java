package harness;

/** What {@link Patches} puts in place of {@code System.currentTimeMillis}. */
public final class Clocks {
  private static final int LAST_MS = 999;
  private static long secondMs;
  private static int heartbeats;
  private static long readings;

  private Clocks() {}

  static void startSecond(long now) {
    secondMs = now * 1000;
    heartbeats = 0;
  }

  static void nextHeartbeat() {
    heartbeats = Math.min(heartbeats + 1, LAST_MS);
  }

  /** Submissions and attempts are ordered by their times, which here never tie. */
  public static final class OfApps {
    private OfApps() {}

    public static long currentTimeMillis() {
      return ++readings;
    }
  }

  /** Reservations are ordered by their times: within a second, a millisecond for each node. */
  public static final class OfContainers {
    private OfContainers() {}

    public static long currentTimeMillis() {
      return secondMs + heartbeats;
    }
  }

  /** Preemption runs last in its second, so a delay of whole seconds is met exactly. */
  public static final class OfRounds {
    private OfRounds() {}

    public static long currentTimeMillis() {
      return secondMs + LAST_MS;
    }
  }
}
