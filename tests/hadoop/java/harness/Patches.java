package harness;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.TempQueuePerPartition;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.util.Clock;

/**
 * Loads a few of Hadoop's classes with one name in them replaced, so that a run depends on neither
 * the wall clock nor identity hashes. No rule is changed.
 */
final class Patches {
  private static final String SYSTEM = "java/lang/System";

  private Patches() {}

  static void install() throws IOException, IllegalAccessException {
    // Equally needy sibling queues tie in the order of a hash set by identity; this keeps the listed order.
    load(TempQueuePerPartition.class, "PreemptableResourceCalculator", "java/util/HashSet", "java/util/LinkedHashSet");
    load(TempQueuePerPartition.class, "QueuePriorityContainerCandidateSelector", SYSTEM, "harness/Clocks$OfRounds");
    load(RMContainerState.class, "RMContainerImpl", SYSTEM, "harness/Clocks$OfContainers");
    load(RMContext.class, "ClientRMService", SYSTEM, "harness/Clocks$OfApps");
    load(Clock.class, "SystemClock", SYSTEM, "harness/Clocks$OfApps");
  }

  /** Defines the class {@code name}, from the package of {@code neighbour}, before anything else loads it. */
  private static void load(Class<?> neighbour, String name, String from, String to)
      throws IOException, IllegalAccessException {
    try (InputStream file = neighbour.getResourceAsStream(name + ".class")) {
      String original = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
      if (!original.contains(constant(from))) throw new IllegalStateException(name + " does not use " + from);
      byte[] changed = original.replace(constant(from), constant(to)).getBytes(StandardCharsets.ISO_8859_1);
      MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(changed);
    }
  }

  /** A name as a class file stores it: a tag, two bytes of length, the text. */
  private static String constant(String name) {
    return "\1\0" + (char) name.length() + name;
  }
}
