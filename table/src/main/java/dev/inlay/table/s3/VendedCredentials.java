package dev.inlay.table.s3;

import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** A catalog's short-lived keys, asked for again halfway through their life. */
final class VendedCredentials implements AwsCredentialsProvider {
  /** For a catalog that does not say: the shortest session that AWS grants. */
  private static final Duration ASSUMED_LIFE = Duration.ofMinutes(15);

  private final Supplier<Map<String, String>> renewal;
  private Lease lease;

  private record Lease(AwsCredentialsProvider keys, long renewAt, long expiresAt) {
    static Lease of(Map<String, String> properties) {
      long now = System.currentTimeMillis();
      String stated = properties.get("s3.session-token-expires-at-ms");
      long end = stated == null ? now + ASSUMED_LIFE.toMillis() : Long.parseLong(stated);
      return new Lease(AwsIdentity.create(AwsIdentity.of("s3", properties)), (now + end) / 2, end);
    }
  }

  VendedCredentials(Map<String, String> properties, Supplier<Map<String, String>> renewal) {
    this.lease = Lease.of(properties);
    this.renewal = renewal;
  }

  @Override
  public synchronized AwsCredentials resolveCredentials() {
    if (System.currentTimeMillis() >= lease.renewAt) {
      try {
        lease = Lease.of(renewal.get());
      } catch (RuntimeException e) {
        long now = System.currentTimeMillis();
        if (now >= lease.expiresAt) {
          throw e;
        }
        lease = new Lease(lease.keys, (now + lease.expiresAt) / 2, lease.expiresAt);
      }
    }
    return lease.keys.resolveCredentials();
  }
}
