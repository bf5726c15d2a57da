package dev.inlay.table.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

class S3SettingsTest {
  @Test
  void withoutKeysTheDefaultChainIsChosen() {
    assertThat(S3Settings.leavesCredentialsToHadoop(Map.of())).isFalse();
    assertThat(AwsIdentity.create(Map.of())).isInstanceOf(DefaultCredentialsProvider.class);
  }

  @Test
  void anotherProcessGetsTheEnvironmentsKeysOnlyIfThisOneUsesThem() {
    Map<String, String> environment =
        Map.of("AWS_ACCESS_KEY_ID", "a", "AWS_SECRET_ACCESS_KEY", "b", "AWS_REGION", "c");
    assertThat(S3Settings.withEnvironment(Map.of(), environment))
        .isEqualTo(Map.of("s3.access-key-id", "a", "s3.secret-access-key", "b", "s3.region", "c"));
    for (String own : List.of("client.access-key-id", "s3.profile-name", "fs.s3a.access.key")) {
      assertThat(S3Settings.withEnvironment(Map.of(own, "d"), environment))
          .containsOnlyKeys(own, "s3.region");
    }
  }

  @Test
  void shortLivedKeysAreLentFresh() {
    try (S3Store store =
        new S3Store(
            Map.of("s3.session-token", "stale"), () -> Map.of("s3.session-token", "fresh"))) {
      assertThat(store.lend()).containsEntry("s3.session-token", "fresh");
    }
  }

  @Test
  void hadoopsSettingsOutrankIcebergsWhichOutrankTheEnvironment() {
    var hadoop =
        S3Settings.configuration(
            Map.of(
                "client.region",
                "a",
                "s3.sse.type",
                "kms",
                "s3.sse.key",
                "b",
                "hadoop.fs.s3a.encryption.key",
                "c"),
            Map.of("AWS_REGION", "d", "AWS_ENDPOINT_URL", "http://127.0.0.1:1"));
    assertThat(
            Stream.of(
                    "endpoint.region",
                    "encryption.algorithm",
                    "encryption.key",
                    "endpoint",
                    "path.style.access")
                .map(name -> hadoop.get("fs.s3a." + name)))
        .containsExactly("a", "SSE-KMS", "c", "http://127.0.0.1:1", "true");
  }

  @Test
  void aLocationThatHadoopWouldChangeIsNotReached() {
    assertThat(List.of("s3://b", "s3a://b/a b%2F:c/")).allMatch(S3Store::reaches);
    assertThat(List.of("s3://b//a", "s3://b/a/../c", "s3://key:secret@b/a", "gs://b/a"))
        .noneMatch(S3Store::reaches);
  }
}
