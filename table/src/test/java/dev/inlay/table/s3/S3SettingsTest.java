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
