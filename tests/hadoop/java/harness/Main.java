package harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;

/**
 * Runs scenarios on Hadoop, one after another.
 *
 * <p>A job is an argument, or a line of standard input: the salt, the scenario's path and the log's
 * path, with tabs between. Each gets a line of standard output: {@code ok} and the milliseconds that
 * the simulated seconds took, or {@code threw} and the exception; then the scenario's path.
 */
public final class Main {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String LOG_LEVEL = System.getenv("HADOOP_LOG");

  private Main() {}

  public static void main(String[] files) throws Exception {
    // A thread that Hadoop has left idle would keep the JVM alive.
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    BasicConfigurator.configure(new ConsoleAppender(new SimpleLayout(), "System.err"));
    Logger.getRootLogger().setLevel(Level.toLevel(LOG_LEVEL, Level.OFF));
    Patches.install();

    boolean allRan = true;
    int salt = Integer.parseInt(System.getenv().getOrDefault("SALT", "0"));
    for (String file : files) {
      allRan &= runJob(salt, Path.of(file), Path.of(file.replaceAll("\\.json$", "") + ".csv"));
    }
    if (files.length == 0) {
      var jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String job; (job = jobs.readLine()) != null; ) {
        String[] parts = job.split("\t");
        allRan &= runJob(Integer.parseInt(parts[0]), Path.of(parts[1]), Path.of(parts[2]));
      }
    }
    Runtime.getRuntime().halt(allRan ? 0 : 1);
  }

  /** Says why Hadoop refused something, if {@code HADOOP_LOG} is set. */
  static void explain(String what, Object why) {
    while (why instanceof Throwable failure && failure.getCause() != null) why = failure.getCause();
    if (LOG_LEVEL != null) System.err.println(what + ": " + firstLine(why));
  }

  private static boolean runJob(int salt, Path file, Path logFile) throws IOException {
    Files.deleteIfExists(logFile);
    try {
      Run.Result result = decide(JSON.readTree(file.toFile()), salt);
      Files.writeString(logFile, result.log());
      System.out.printf(Locale.ROOT, "ok\t%.1f\t%s%n", result.nanoseconds() / 1e6, file);
      return true;
    } catch (Exception | AssertionError | StackOverflowError failure) {
      if (LOG_LEVEL != null) failure.printStackTrace();
      StackTraceElement[] stack = failure.getStackTrace();
      String place = stack.length == 0 ? "" : " at " + stack[0].getFileName() + ":" + stack[0].getLineNumber();
      System.out.printf("threw\t%s%s\t%s%n", firstLine(failure), place, file);
      return false;
    }
  }

  /**
   * A refresh that Hadoop refuses can leave a part of itself behind. So that it is dropped whole,
   * the run starts again, and this time only logs that change.
   */
  private static Run.Result decide(JsonNode scenario, int salt) throws Exception {
    Coverage.check(scenario);
    Set<Integer> refusedChanges = new HashSet<>();
    while (true) {
      try {
        return Run.play(scenario, salt, refusedChanges);
      } catch (Run.RefusedChange refusal) {
        explain("change " + refusal.index + " refused", refusal);
        refusedChanges.add(refusal.index);
      }
    }
  }

  private static String firstLine(Object text) {
    return text.toString().lines().findFirst().orElse("").replace('\t', ' ');
  }
}
