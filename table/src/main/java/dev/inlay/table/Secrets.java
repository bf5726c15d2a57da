package dev.inlay.table;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps credentials out of what Inlay prints. Libraries and servers quote them in their errors. */
public final class Secrets {
  private static final String MASK = "***";
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)secret|passw|pwd|(token|credential|[._-]key|key-id)$|authorization|cookie|^header\\.(?!X-Iceberg)|connection-string");
  private static final Pattern IN_URI =
      Pattern.compile(
          "(?i)(://[^/:@\\s]*:)[^@\\s]+(?=@)|([?&;][\\w-]*(?:password|token|secret|signature)=)[^&;\\s]+");

  /** Masking a shorter value would garble ordinary words. */
  private static final int SHORTEST = 4;

  private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();

  private Secrets() {}

  /** From now on, {@link #hide} masks the credentials among these properties. */
  public static void remember(Map<String, String> properties) {
    properties.forEach(
        (name, value) -> {
          if (NAME.matcher(name).find()) {
            // As in "id:secret" and "Bearer token", whose last part is also sent alone.
            Stream.of(value, value.replaceFirst("^[^: ]*[: ]", ""))
                .filter(secret -> secret.length() >= SHORTEST)
                .forEach(KNOWN::add);
          }
        });
  }

  public static String hide(String text) {
    String hidden = IN_URI.matcher(text).replaceAll("$1$2" + MASK);
    for (String secret :
        KNOWN.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      hidden = hidden.replace(secret, MASK);
    }
    return hidden;
  }

  /** A {@code name=value} pair as it may be shown. */
  public static String hideSetting(String pair) {
    String name = pair.substring(0, Math.max(0, pair.indexOf('=')));
    return NAME.matcher(name).find()
        ? name + "=" + MASK
        : IN_URI.matcher(pair).replaceAll("$1$2" + MASK);
  }
}
