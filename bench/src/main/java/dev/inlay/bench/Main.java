package dev.inlay.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine;

/** Runs the chosen cases and prints a table for each suite. Exits with 1 if a case failed. */
public final class Main {
  private static final List<Suite> SUITES =
      List.of(Rewrites.SUITE, StartUp.SUITE, Threads.SUITE, Floor.SUITE, Queries.SUITE);

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Locale.setDefault(Locale.ROOT);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    System.exit(run(System.out, arguments));
  }

  static int run(PrintStream out, String... arguments) throws Exception {
    Options options = new Options();
    CommandLine parser = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      parser.parseArgs(arguments);
      check(options, parser);
    } catch (CommandLine.ParameterException e) {
      System.err.println(e.getMessage());
      return 2;
    }
    if (options.help) {
      parser.usage(out);
      return 0;
    }
    if (options.list) {
      for (Suite suite : SUITES) {
        List<String> names = suite.cases().stream().map(Suite.Case::name).toList();
        out.println(suite.name() + ": " + String.join(" ", names));
      }
      return 0;
    }
    try (Bench bench = new Bench(options)) {
      if (options.make) {
        make(bench, out);
        return 0;
      }
      int failures = 0;
      for (Suite suite : SUITES) {
        failures += measure(bench, suite, out);
      }
      out.println(conditions(bench));
      return failures == 0 ? 0 : 1;
    }
  }

  private static void check(Options options, CommandLine parser) {
    Set<String> unknown = new TreeSet<>(options.names);
    for (Suite suite : SUITES) {
      unknown.remove(suite.name());
      suite.cases().forEach(known -> unknown.remove(known.name()));
    }
    if (!unknown.isEmpty()) {
      throw new CommandLine.ParameterException(
          parser, "No case or suite " + unknown + ". See --list.");
    }
    if (options.runs < 1 || options.scale <= 0 || !Double.isFinite(options.scale)) {
      throw new CommandLine.ParameterException(parser, "--runs and --scale must be above 0.");
    }
  }

  private static boolean chosen(Bench bench, Suite suite, String name) {
    List<String> names = bench.options.names;
    return names.isEmpty() || names.contains(suite.name()) || names.contains(name);
  }

  private static void make(Bench bench, PrintStream out) throws Exception {
    for (Shape shape : Shape.ALL) {
      if (chosen(bench, Rewrites.SUITE, shape.name()) && shape.format() != Format.ICEBERG_ON_S3) {
        Path folder = bench.options.data.toRealPath().resolve("made").resolve(shape.name());
        Disk.delete(folder);
        List<String> arguments =
            shape.prepare(bench, bench.source(shape.recipe()), folder.resolve("table"));
        out.println(bench.launcher() + " " + String.join(" ", arguments));
      }
    }
  }

  /** Returns the number of cases that failed. */
  private static int measure(Bench bench, Suite suite, PrintStream out) {
    List<Suite.Case> cases =
        suite.cases().stream().filter(each -> chosen(bench, suite, each.name())).toList();
    if (cases.isEmpty()) {
      return 0;
    }
    List<String> rows =
        new ArrayList<>(
            List.of(suite.header(), suite.header().replaceAll("[^|]+", " --- ").strip()));
    int failures = 0;
    for (Suite.Case each : cases) {
      try {
        rows.addAll(each.measurement().rows(bench));
      } catch (Exception e) {
        System.err.println(each.name() + " failed: " + e);
        rows.add(each.name() + " | failed");
        failures++;
      }
    }
    out.printf("## %s%n%n%s%n%n", suite.name(), suite.legend());
    rows.forEach(row -> out.println("| " + row + " |"));
    out.println();
    return failures;
  }

  private static String conditions(Bench bench) throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    try (Duck duck = new Duck()) {
      return "Medians of %d at scale %s, on %d cores of %s with %.0f GB, %s %s. %s, Java %s, DuckDB %s%s."
          .formatted(
              bench.options.runs,
              bench.options.scale,
              system.getAvailableProcessors(),
              processor(system),
              system.getTotalMemorySize() / 1e9,
              system.getName(),
              system.getVersion(),
              Bench.output(List.of(bench.launcher(), "--version")),
              System.getProperty("java.version"),
              duck.row("SELECT version()"),
              bench.sparkVersions());
    }
  }

  private static String processor(OperatingSystemMXBean system) throws IOException {
    Path cpuinfo = Path.of("/proc/cpuinfo");
    return (Files.exists(cpuinfo) ? Files.readAllLines(cpuinfo) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(system.getArch());
  }
}
