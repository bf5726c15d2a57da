package dev.inlay.cli.report;

import java.util.Objects;

/** Which release this is. */
public record Version(String number) implements Report {
  /** The jar's manifest holds the number. */
  public static Version current() {
    return new Version(
        Objects.requireNonNullElse(
            Version.class.getPackage().getImplementationVersion(), "unpackaged"));
  }

  @Override
  public void writeText(Page page) {
    page.paragraph("Inlay " + number);
  }

  @Override
  public void writeJson(Json json) {
    json.put("version", number);
  }
}
