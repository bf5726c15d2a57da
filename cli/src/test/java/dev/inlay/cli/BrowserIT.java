package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens each kind of report in headless Chromium, at the width of a phone and of a desk. */
@Tag("slow")
class BrowserIT {
  /** A report allows no script, so a page around it looks at what the browser made of it. */
  private static final String INSPECTOR =
      """
      <!doctype html><meta charset=utf-8>%s
      <script>
      onload = () => document.write("<p id=seen>" + encodeURIComponent(JSON.stringify(
        [...document.querySelectorAll("iframe")].map(frame => {
          const page = frame.contentDocument, root = page.documentElement;
          return {
            text: page.body.innerText,
            active: page.querySelectorAll("script, img, link, [src], [onerror]").length,
            drawn: [...page.querySelectorAll("rect")].filter(box => box.getBoundingClientRect().width > 0).length,
            styled: frame.contentWindow.getComputedStyle(page.querySelector(".tiles")).display == "grid",
            overflow: root.scrollWidth - root.clientWidth,
          };
        }))) + "</p>");
      </script>
      """;

  @TempDir Path temp;

  @Test
  void everyReportDrawsFitsAndShowsNamesAsText() throws Exception {
    Path table = Folders.write(temp.resolve("t"), 5000, HtmlReportTest.HOSTILE_COLUMNS);
    StringBuilder frames = new StringBuilder();
    int pages = 0;
    for (List<String> command : HtmlReportTest.commands()) {
      String page = pages++ + ".html";
      HtmlReportTest.run(command, table, temp.resolve(page)).exits(0);
      frames.append(
          "<iframe width=400 src=%s></iframe><iframe width=1200 src=%s></iframe>"
              .formatted(page, page));
    }

    JsonNode seen = open(Files.writeString(temp.resolve("all.html"), INSPECTOR.formatted(frames)));

    assertThat(seen).hasSize(2 * pages);
    for (JsonNode page : seen) {
      assertThat(page.get("text").asText())
          .contains(HtmlReportTest.SCRIPT, "größe\\u001b[31m表", "<img src=x>\"\\u001b[2J東京");
      assertThat(page.get("active").asInt()).isZero();
      assertThat(page.get("drawn").asInt()).isGreaterThanOrEqualTo(12);
      assertThat(page.get("styled").asBoolean()).isTrue();
      assertThat(page.get("overflow").asInt()).isZero();
    }
  }

  private JsonNode open(Path page) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(
                System.getProperty("chromium", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--allow-file-access-from-files",
                "--user-data-dir="
                    + Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chromium"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      words.add(1, "--no-sandbox");
    }
    Ran ran = new Launch(temp, words.toArray()).with("PATH", System.getenv("PATH")).run();
    Matcher seen = Pattern.compile("<p id=\"seen\">(.*?)</p>").matcher(ran.out());
    assertThat(seen.find()).as(ran.out() + ran.err()).isTrue();
    return new ObjectMapper().readTree(URLDecoder.decode(seen.group(1), StandardCharsets.UTF_8));
  }
}
