package dev.inlay.table.s3;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/**
 * Turns properties into AWS credentials, alike for S3, Glue and SigV4. Hadoop and Iceberg take a
 * provider only by its class name, so this class is also what they load.
 */
public final class AwsIdentity implements AwsCredentialsProvider {
  private static final String HANDLE = "inlay.s3.identity";
  private static final Map<String, AwsCredentialsProvider> LENT = new ConcurrentHashMap<>();
  private static final List<String> NAMES =
      List.of(
          "access-key-id",
          "secret-access-key",
          "session-token",
          "profile-name",
          "role-arn",
          "role-session-name",
          "sts-endpoint",
          "region",
          "anonymous");

  private final AwsCredentialsProvider provider;

  /** For Hadoop, after {@link #lend}. */
  public AwsIdentity(Configuration configuration) {
    provider = requireNonNull(LENT.get(configuration.get(HANDLE)));
  }

  @Override
  public AwsCredentials resolveCredentials() {
    return provider.resolveCredentials();
  }

  /** Lets the file systems that the action starts use a provider. */
  static <T> T lend(
      AwsCredentialsProvider provider, Configuration configuration, Supplier<T> action) {
    String handle = UUID.randomUUID().toString();
    configuration.set(HANDLE, handle);
    configuration.set(S3Settings.PROVIDER, AwsIdentity.class.getName());
    LENT.put(handle, provider);
    try {
      return action.get();
    } finally {
      LENT.remove(handle);
    }
  }

  /**
   * What {@link #create} takes: a service's own properties, such as {@code s3.region}, over the
   * shared {@code client.} ones. A session token never joins another's keys.
   */
  public static Map<String, String> of(String service, Map<String, String> properties) {
    Map<String, String> identity = new HashMap<>();
    for (String prefix : List.of("client.", service + ".")) {
      if (properties.containsKey(prefix + "access-key-id")) {
        identity.remove("session-token");
      }
      NAMES.forEach(
          name ->
              identity.compute(name, (key, old) -> properties.getOrDefault(prefix + name, old)));
    }
    return identity;
  }

  /** Keys, else a profile, else AWS's default chain; and with those, a role if one is named. */
  public static AwsCredentialsProvider create(Map<String, String> identity) {
    AwsCredentialsProvider own = own(identity);
    String role = identity.get("role-arn");
    if (role == null) {
      return own;
    }
    StsClientBuilder sts =
        StsClient.builder()
            .credentialsProvider(own)
            .region(Region.of(identity.getOrDefault("region", "us-east-1")));
    Optional.ofNullable(identity.get("sts-endpoint"))
        .map(URI::create)
        .ifPresent(sts::endpointOverride);
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(sts.build())
        .refreshRequest(
            request ->
                request
                    .roleArn(role)
                    .roleSessionName(identity.getOrDefault("role-session-name", "inlay")))
        .build();
  }

  private static AwsCredentialsProvider own(Map<String, String> identity) {
    String key = identity.get("access-key-id");
    String secret = identity.get("secret-access-key");
    String token = identity.get("session-token");
    if (key != null && secret != null) {
      return StaticCredentialsProvider.create(
          token == null
              ? AwsBasicCredentials.create(key, secret)
              : AwsSessionCredentials.create(key, secret, token));
    } else if (key != null || secret != null) {
      throw InlayException.refused(
          "Only one of access-key-id and secret-access-key is set. Set both, or neither.");
    } else if (Boolean.parseBoolean(identity.get("anonymous"))) {
      return AnonymousCredentialsProvider.create();
    }
    String profile = identity.get("profile-name");
    return profile != null
        ? ProfileCredentialsProvider.create(profile)
        : DefaultCredentialsProvider.builder().build();
  }
}
