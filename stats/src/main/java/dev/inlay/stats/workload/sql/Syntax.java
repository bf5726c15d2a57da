package dev.inlay.stats.workload.sql;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * The parse of one {@link Shape#text}. It is never changed, so threads may share it.
 *
 * @param words every word of the text
 * @param nested whether it has more than one SELECT
 */
public record Syntax(Select select, Set<String> words, boolean nested) {
  /** JSqlParser backtracks exponentially on some nestings. */
  private static final int MAX_SECONDS = 5;

  private static final int MAX_COMPLEX_NESTING = 10;

  /** Parses the text, or throws {@link NotUnderstood}. */
  public static Syntax of(String text) {
    Select select = parse(text, false);
    if (select == null && CCJSqlParserUtil.getNestingDepth(text) <= MAX_COMPLEX_NESTING) {
      select = parse(text, true);
    }
    if (select == null) {
      throw new NotUnderstood("not valid SQL, or a syntax that Inlay does not know");
    }
    List<String> words = Arrays.asList(text.split(" ", -1));
    return new Syntax(select, Set.copyOf(words), Collections.frequency(words, "select") > 1);
  }

  private static @Nullable Select parse(String text, boolean complex) {
    CCJSqlParser parser = CCJSqlParserUtil.newParser(text).withAllowComplexParsing(complex);
    CompletableFuture<Boolean> late = new CompletableFuture<>();
    var unused =
        late.completeOnTimeout(true, MAX_SECONDS, TimeUnit.SECONDS)
            .thenAccept(expired -> parser.interrupted = expired);
    Select select;
    try {
      select = parser.Statement() instanceof Select parsed ? parsed : null;
    } catch (ParseException | RuntimeException | StackOverflowError e) {
      select = null;
    }
    if (!late.complete(false)) {
      throw new NotUnderstood("too intricate to parse in " + MAX_SECONDS + " seconds");
    }
    return select;
  }
}
