package dev.inlay.table.s3;

import dev.inlay.table.InlayException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Hadoop's settings for S3: Inlay's defaults, then Iceberg's properties, then Hadoop's own. */
public final class S3Settings {
  static final String PROVIDER = "fs.s3a.aws.credentials.provider";

  private static final Map<String, String> ENCRYPTION =
      Map.of(
          "none", "", "s3", "AES256", "kms", "SSE-KMS", "dsse-kms", "DSSE-KMS", "custom", "SSE-C");

  private S3Settings() {}

  /** The properties that are meant for Hadoop, under Hadoop's names. */
  public static Map<String, String> forHadoop(Map<String, String> properties) {
    Map<String, String> own = new HashMap<>();
    properties.forEach(
        (name, value) -> {
          if (name.startsWith("fs.") || name.startsWith("hadoop.")) {
            own.put(name.replaceFirst("^hadoop\\.(?=fs\\.|hadoop\\.|hive\\.)", ""), value);
          }
        });
    return own;
  }

  /** Whether the user chose credentials in Hadoop's terms, which Hadoop then resolves. */
  static boolean leavesCredentialsToHadoop(Map<String, String> properties) {
    return forHadoop(properties).keySet().stream()
        .anyMatch(
            name ->
                name.endsWith(".credentials.provider")
                    || name.endsWith(".access.key")
                    || name.endsWith(".credential.provider.path"));
  }

  /** Adds what AWS's variables say wherever the properties are silent. */
  static Map<String, String> withEnvironment(
      Map<String, String> properties, Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(properties);
    endpoint(properties, environment).ifPresent(endpoint -> all.put("s3.endpoint", endpoint));
    region(properties, environment).ifPresent(region -> all.put("s3.region", region));
    Map<String, String> identity = AwsIdentity.of("s3", properties);
    Optional<String> key = first(environment.get("AWS_ACCESS_KEY_ID"));
    Optional<String> secret = first(environment.get("AWS_SECRET_ACCESS_KEY"));
    if (key.isPresent()
        && secret.isPresent()
        && !leavesCredentialsToHadoop(properties)
        && !Boolean.parseBoolean(identity.get("anonymous"))
        && Stream.of("access-key-id", "profile-name").noneMatch(identity::containsKey)) {
      all.put("s3.access-key-id", key.get());
      all.put("s3.secret-access-key", secret.get());
      first(environment.get("AWS_SESSION_TOKEN"))
          .ifPresent(token -> all.put("s3.session-token", token));
    }
    return all;
  }

  private static Optional<String> endpoint(
      Map<String, String> properties, Map<String, String> environment) {
    return first(
        properties.get("s3.endpoint"),
        environment.get("AWS_ENDPOINT_URL_S3"),
        environment.get("AWS_ENDPOINT_URL"));
  }

  private static Optional<String> region(
      Map<String, String> properties, Map<String, String> environment) {
    return first(
        AwsIdentity.of("s3", properties).get("region"),
        environment.get("AWS_REGION"),
        environment.get("AWS_DEFAULT_REGION"));
  }

  static Configuration configuration(
      Map<String, String> properties, Map<String, String> environment) {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.s3a.input.stream.type", "classic");
    hadoop.set("fs.s3a.readahead.range", "0");
    hadoop.set("fs.s3a.audit.enabled", "false");
    hadoop.set("fs.s3a.create.performance", "true");
    // A file holds three parts at most: one that is being filled and two under way.
    hadoop.set("fs.s3a.fast.upload.buffer", "bytebuffer");
    hadoop.set("fs.s3a.fast.upload.active.blocks", "2");
    hadoop.set("fs.s3a.multipart.size", Runtime.getRuntime().maxMemory() < 2L << 30 ? "5M" : "8M");
    // The two layers of retries multiply: Hadoop's defaults take many minutes to give up.
    hadoop.set("fs.s3a.attempts.maximum", "3");
    hadoop.set("fs.s3a.retry.limit", "4");
    hadoop.set(
        PROVIDER,
        "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");

    endpoint(properties, environment)
        .ifPresent(endpoint -> hadoop.set("fs.s3a.endpoint", endpoint));
    region(properties, environment)
        .ifPresent(region -> hadoop.set("fs.s3a.endpoint.region", region));
    Map<String, String> own = forHadoop(properties);
    if (own.containsKey("fs.s3a.endpoint") || hadoop.get("fs.s3a.endpoint") != null) {
      hadoop.setBoolean(
          "fs.s3a.path.style.access",
          !Boolean.parseBoolean(properties.get("s3.force-virtual-addressing")));
      hadoop.setBoolean("fs.s3a.cross.region.access.enabled", false);
    }
    first(properties.get("s3.path-style-access"))
        .ifPresent(value -> hadoop.set("fs.s3a.path.style.access", value));
    first(properties.get("s3.proxy-uri"))
        .map(java.net.URI::create)
        .ifPresent(
            proxy -> {
              hadoop.set("fs.s3a.proxy.host", String.valueOf(proxy.getHost()));
              hadoop.setInt("fs.s3a.proxy.port", proxy.getPort());
              hadoop.setBoolean("fs.s3a.proxy.ssl.enabled", "https".equals(proxy.getScheme()));
            });
    first(properties.get("s3.sse.type"))
        .ifPresent(type -> hadoop.set("fs.s3a.encryption.algorithm", algorithm(type)));
    first(properties.get("s3.sse.key")).ifPresent(key -> hadoop.set("fs.s3a.encryption.key", key));
    own.forEach(hadoop::set);
    return hadoop;
  }

  private static String algorithm(String type) {
    String algorithm = ENCRYPTION.get(type.toLowerCase(Locale.ROOT));
    if (algorithm == null) {
      throw InlayException.refused(
          "s3.sse.type cannot be '" + type + "'. Use none, s3, kms, dsse-kms or custom.");
    }
    return algorithm;
  }

  private static Optional<String> first(@Nullable String... values) {
    return Stream.of(values)
        .flatMap(Stream::ofNullable)
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
