package dev.inlay.cli.options;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Column names between commas. As in SQL, a name may stand in double quotes or backticks, where a
 * doubled quote is one.
 */
final class ColumnList {
  private static final Pattern NAME =
      Pattern.compile(
          "\\G\\s*+(?:\"((?:[^\"]|\"\")*+)\"|`((?:[^`]|``)*+)`|([^,\"`][^,]*+|))\\s*+(?:,|\\z)");

  private ColumnList() {}

  static List<String> parse(String list) {
    List<String> names = new ArrayList<>();
    Matcher matcher = NAME.matcher(list);
    for (int at = 0; at < list.length(); at = matcher.end()) {
      if (!matcher.find()) {
        throw Option.COLUMNS.refuse(list, "Close each quote, and put a comma after it.");
      } else if (matcher.group(1) != null) {
        names.add(matcher.group(1).replace("\"\"", "\""));
      } else if (matcher.group(2) != null) {
        names.add(matcher.group(2).replace("``", "`"));
      } else if (!matcher.group(3).isBlank()) {
        names.add(matcher.group(3).strip());
      }
    }
    return names;
  }

  static String format(List<String> names) {
    return names.stream()
        .map(name -> isPlain(name) ? name : '"' + name.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining(","));
  }

  private static boolean isPlain(String name) {
    return name.matches("[^,\"`]+") && name.equals(name.strip());
  }
}
