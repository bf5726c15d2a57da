package dev.inlay.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Ran;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One spark-submit of the jar, to a standalone cluster on loopback with two executor processes.
 * Iceberg's and Delta's runtimes lie among Spark's jars.
 */
final class Submission {
  private static final Path LIBRARIES = Path.of("../cli/spark-server/target/classpath");
  private static final List<String> QUICK_START =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private final Path home;
  private final List<String> settings = new ArrayList<>();

  Submission(Path folder) throws IOException {
    home = Files.createTempDirectory(folder, "spark");
    Files.createFile(home.resolve("RELEASE"));
    Files.createDirectory(home.resolve("events"));
    with(
        "master=local-cluster[2,1,1024]",
        "cores.max=2",
        "scheduler.minRegisteredResourcesRatio=1",
        "scheduler.maxRegisteredResourcesWaitingTime=5min",
        "driver.host=127.0.0.1",
        "driver.bindAddress=127.0.0.1",
        "ui.enabled=false",
        "master.rest.enabled=false",
        "log.level=INFO",
        "local.dir=" + home.resolve("local"),
        "eventLog.enabled=true",
        "eventLog.compress=false",
        "eventLog.dir=" + home.resolve("events").toUri(),
        "shuffle.io.maxRetries=0",
        "executor.extraJavaOptions=" + String.join(" ", QUICK_START),
        "executor.extraClassPath=" + Path.of("target/test-classes").toAbsolutePath());
  }

  /** Takes settings without their "spark." */
  Submission with(String... more) {
    Stream.of(more).forEach(setting -> settings.addAll(List.of("--conf", "spark." + setting)));
    return this;
  }

  Submission killingAnExecutor() {
    return with("plugins=" + ExecutorKiller.class.getName())
        .with(ExecutorKiller.MARK.substring("spark.".length()) + "=" + home.resolve("killed"));
  }

  Ran run(Object... words) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(QUICK_START);
    Stream.of("java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-Xmx1g",
            "-cp",
            home.resolve("jars/*")
                + File.pathSeparator
                + Path.of("target/test-classes").toAbsolutePath(),
            "org.apache.spark.deploy.SparkSubmit"));
    command.addAll(settings);
    command.add(Path.of("target/inlay-spark.jar").toAbsolutePath().toString());
    Stream.of(words).map(Object::toString).forEach(command::add);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectOutput(home.resolve("stdout").toFile())
            .redirectError(home.resolve("stderr").toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(AWS|SPARK|HADOOP)_.*"));
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME", home.toString(),
                "SPARK_SCALA_VERSION", "2.13",
                "SPARK_LOCAL_IP", "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
                "AWS_EC2_METADATA_DISABLED", "true"));
    Files.createSymbolicLink(home.resolve("jars"), linkJars());
    Process driver = builder.start();
    // Executors outlive the driver for a moment, and go on changing its folder.
    Set<ProcessHandle> processes = new HashSet<>(Set.of(driver.toHandle()));
    try {
      for (int poll = 0; !driver.waitFor(200, TimeUnit.MILLISECONDS); poll++) {
        assertThat(poll).as("the driver hangs").isLessThan(3000);
        driver.descendants().forEach(processes::add);
      }
    } finally {
      processes.forEach(ProcessHandle::destroyForcibly);
      processes.forEach(
          process -> process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join());
      Files.delete(home.resolve("jars"));
    }
    return new Ran(
        driver.exitValue(),
        Files.readString(home.resolve("stdout")),
        Files.readString(home.resolve("stderr")));
  }

  private static Path linkJars() throws IOException {
    Path jars = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "spark-jars");
    for (String jar : Files.readString(LIBRARIES).split(File.pathSeparator, -1)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    return jars;
  }

  /** The output of the driver and of every executor, and the event log. */
  String logs() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (file.getFileName().toString().matches("stdout|stderr|events_.*")) {
          text.append(Files.readString(file));
        }
      }
    }
    return text.toString();
  }
}
