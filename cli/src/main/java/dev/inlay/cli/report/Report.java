package dev.inlay.cli.report;

/** The result of a command. */
public interface Report {
  void writeText(Page page);

  /** Writes fields into the object that is open. */
  void writeJson(Json json);
}
