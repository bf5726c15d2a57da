package dev.inlay.stats.workload.sql;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Changes a user's statement, and keeps the rest of its text as written. */
public final class Edits {
  private static final Set<String> AFTER_WHERE =
      Set.of(
          "group",
          "having",
          "order",
          "limit",
          "offset",
          "fetch",
          "qualify",
          "window",
          "cluster",
          "distribute",
          "sort");

  private Edits() {}

  /**
   * Adds a condition to a statement that is a bare filter, or has one SELECT on one table with a
   * WHERE. Empty for any other, where the condition's place needs a person.
   */
  public static Optional<String> and(String statement, String condition) {
    List<Token> tokens = Lexer.tokens(statement);
    int selects = 0;
    int depth = 0;
    int where = -1;
    int end = tokens.size();
    boolean from = false;
    boolean or = false;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      depth += token.nesting();
      selects += token.is("select") ? 1 : 0;
      from |= depth == 0 && token.is("from");
      if (token.is("join") || (depth == 0 && from && where < 0 && token.is(","))) {
        return Optional.empty();
      } else if (depth == 0 && token.is("where")) {
        where = at;
      } else if (depth == 0
          && where >= 0
          && at > where + 1
          && at < end
          && token.isAny(AFTER_WHERE)
          && Shape.get(tokens, at + 1).kind() != Token.Kind.SYMBOL) {
        end = at;
      }
      or |= depth == 0 && token.is("or");
    }
    if (selects > 1 || (selects == 1 && where < 0)) {
      return Optional.empty();
    }
    int start = tokens.get(where + 1).start();
    int stop = tokens.get(end - 1).end();
    String filter = statement.substring(start, stop);
    return Optional.of(
        statement.substring(0, start)
            + (or ? "(" + filter + ")" : filter)
            + " AND "
            + condition
            + statement.substring(stop));
  }
}
