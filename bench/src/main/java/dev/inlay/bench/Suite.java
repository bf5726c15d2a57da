package dev.inlay.bench;

import java.util.List;

/** Cases whose results share a Markdown table. A row has {@code |} between its cells. */
record Suite(String name, String legend, String header, List<Case> cases) {
  interface Measurement {
    List<String> rows(Bench bench) throws Exception;
  }

  record Case(String name, Measurement measurement) {}
}
