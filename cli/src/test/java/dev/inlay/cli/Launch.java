package dev.inlay.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One start of a launcher, in cron's bare environment. */
public final class Launch {
  public static final Path LAUNCHER = Path.of("../bin/optimize").toAbsolutePath().normalize();

  private final ProcessBuilder builder;
  private final Path out;
  private final Path err;

  public Launch(Path folder, Object... words) throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    err = Files.createTempFile(folder, "err", ".txt");
    builder =
        new ProcessBuilder(Stream.of(words).map(Object::toString).toList())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    with("AWS_EC2_METADATA_DISABLED", true);
    with("PATH", "/usr/bin:/bin").with("JAVA_HOME", System.getProperty("java.home"));
  }

  public Launch with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  public Process start() throws IOException {
    return builder.start();
  }

  public String errSoFar() throws IOException {
    return Files.readString(err);
  }

  public Ran await(Process process) throws IOException, InterruptedException {
    if (!process.waitFor(3, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new AssertionError("The launcher hangs: " + errSoFar());
    }
    return new Ran(process.exitValue(), Files.readString(out), errSoFar());
  }

  public Ran run() throws IOException, InterruptedException {
    return await(start());
  }
}
