package dev.inlay.stats.workload.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query with its literals lifted out. Queries that differ only in literals, comments or letter
 * case have one {@link #text}, so a history of thousands needs few parses.
 */
public final class Shape {
  /** The table of a filter that names none; it stands for whichever table is at hand. */
  public static final String ANY_TABLE = "inlay_table";

  /** Stands for a filter that a plan cut short or that is not known here, so that it is counted. */
  public static final String UNREADABLE = "unreadable_filter";

  /** Opens a statement in which a date or a time is the number that Iceberg stores for it. */
  public static final String ICEBERG_PLAN = "/* Iceberg plan */ ";

  private static final int FIRST_MARK = 7_000_000;
  private static final Pattern MARK = Pattern.compile("['\"]?\\b(7\\d{6})\\b['\"]?");
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_TOKENS = 20_000;
  private static final int MAX_NESTING = 50;
  private static final Set<String> TYPES =
      Set.of(
          "date",
          "time",
          "timestamp",
          "timestamp_ntz",
          "timestamp_ltz",
          "decimal",
          "double",
          "real",
          "bigint",
          "integer",
          "boolean",
          "varchar",
          "uuid",
          "x");
  private static final Set<String> AROUND_QUERY =
      Set.of("insert", "create", "replace", "explain", "cache", "unload", "prepare");
  private static final Set<String> NO_QUERY =
      Set.of(
          "set",
          "use",
          "show",
          "describe",
          "desc",
          "drop",
          "alter",
          "grant",
          "revoke",
          "msck",
          "call",
          "analyze",
          "optimize",
          "vacuum",
          "refresh",
          "begin",
          "start",
          "commit",
          "rollback",
          "truncate",
          "comment",
          "reset",
          "values",
          "deallocate");
  private static final Set<String> TRAVEL =
      Set.of("version", "timestamp", "system_time", "system_version");

  private final String original;
  private final List<Lifted> lifted = new ArrayList<>();
  private final String text;

  /** A literal, a list of them, or a quoted name, with its place in the original. */
  private record Lifted(Object value, int start, int end) {}

  /** A name in quotes, which Spark reads as a string if they are double. */
  record Quoted(String name) {}

  /** The literals of an IN list, which may be of any length. */
  record Several(List<Object> values) {}

  /**
   * Takes a query, a statement around one, or a bare filter.
   *
   * @throws NotUnderstood for anything else, and beyond the limits on size and nesting
   */
  public Shape(String statement) {
    if (statement.length() > MAX_CHARACTERS) {
      throw new NotUnderstood("longer than a million characters");
    }
    this.original = statement;
    List<Token> tokens = Dialects.simplify(Lexer.tokens(statement));
    StringBuilder out = new StringBuilder();
    int depth = 0;
    int count = 0;
    for (int at = open(tokens, out); at < tokens.size(); out.append(' ')) {
      int next = lift(tokens, at, out);
      if (next == at) {
        Token token = tokens.get(next++);
        depth += token.nesting();
        out.append(token.text());
      }
      if (depth > MAX_NESTING || ++count > MAX_TOKENS) {
        throw new NotUnderstood("nested more than 50 deep, or longer than 20,000 words");
      }
      at = next;
    }
    this.text = out.toString();
  }

  public String text() {
    return text;
  }

  /** The names that stand in quotes, which {@link #text} lacks. */
  public List<String> quotedNames() {
    List<String> names = new ArrayList<>();
    for (Lifted each : lifted) {
      if (each.value instanceof Quoted quoted) {
        names.add(quoted.name.toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  /** What a number, string or quoted name of {@link #text} stands for. */
  Object valueOf(String mark) {
    return lifted.get(Integer.parseInt(mark) - FIRST_MARK).value;
  }

  /** A name of {@link #text}, in lower case and without quotes. */
  String name(String raw) {
    return raw.startsWith("\"")
            && valueOf(raw.substring(1, raw.length() - 1)) instanceof Quoted quoted
        ? quoted.name.toLowerCase(Locale.ROOT)
        : raw.toLowerCase(Locale.ROOT);
  }

  /** A part of the parsed text with the literals put back. */
  String restore(Object node) {
    return MARK.matcher(node.toString())
        .replaceAll(
            mark -> {
              Lifted each = lifted.get(Integer.parseInt(mark.group(1)) - FIRST_MARK);
              return Matcher.quoteReplacement(original.substring(each.start, each.end));
            });
  }

  boolean isIcebergPlan() {
    return original.startsWith(ICEBERG_PLAN);
  }

  /** Finds where the query starts, and writes what makes a SELECT of it. */
  private static int open(List<Token> tokens, StringBuilder out) {
    Token first = get(tokens, 0);
    int at = 0;
    while (get(tokens, at).is("(")) {
      at++;
    }
    if (get(tokens, at).is("select") || get(tokens, at).is("with")) {
      return 0;
    } else if (first.is("delete")) {
      out.append("select null ");
      return 1;
    } else if (first.is("merge") || first.is("update") || first.is("execute")) {
      throw new NotUnderstood("MERGE, UPDATE and EXECUTE are not read");
    } else if (first.isAny(AROUND_QUERY)) {
      for (at = 1; at < tokens.size(); at++) {
        if (get(tokens, at).is("select")
            || (get(tokens, at).is("with")
                && get(tokens, at + 2).is("as")
                && !get(tokens, at + 1).is("("))) {
          dropAfterQuery(tokens, at);
          return at;
        }
      }
    }
    boolean command = get(tokens, 1).kind() != Token.Kind.SYMBOL || tokens.size() == 1;
    if (tokens.isEmpty() || (command && (first.isAny(AROUND_QUERY) || first.isAny(NO_QUERY)))) {
      throw new NotUnderstood("not a query");
    }
    out.append("select * from " + ANY_TABLE + " where ");
    return 0;
  }

  /** A query in parentheses ends with them. */
  private static void dropAfterQuery(List<Token> tokens, int start) {
    int depth = 0;
    for (int at = start; at < tokens.size(); at++) {
      depth += tokens.get(at).nesting();
      if (depth < 0) {
        tokens.subList(at, tokens.size()).clear();
      }
    }
  }

  /** Lifts what starts at a token, if anything does, and returns the place after it. */
  private int lift(List<Token> tokens, int at, StringBuilder out) {
    Token token = tokens.get(at);
    List<Object> values = new ArrayList<>();
    int travel = token.is("for") ? at + 1 : at;
    if (token.kind() == Token.Kind.UNCLOSED) {
      throw new NotUnderstood("a quote is not closed");
    } else if (token.kind() == Token.Kind.QUOTED
        || (token.kind() == Token.Kind.PARAMETER && get(tokens, at + 1).is("."))) {
      mark(new Quoted(token.text()), token, token, "\"", out);
      return at + 1;
    } else if (get(tokens, travel).isAny(TRAVEL)
        && get(tokens, travel + 1).is("as")
        && get(tokens, travel + 2).is("of")) {
      return literal(tokens, travel + 3, values);
    } else if (token.is("in") && get(tokens, at + 1).is("(")) {
      int end = at + 1;
      for (int count = 0;
          count == values.size() && (count == 0 || get(tokens, end).is(","));
          count++) {
        end = literal(tokens, end + 1, values);
      }
      if (!values.isEmpty() && get(tokens, end).is(")")) {
        mark(new Several(values), tokens.get(at + 2), tokens.get(end - 1), "", out.append("in ("));
        out.append(')');
        return end + 1;
      }
      return at;
    }
    int end = token.is("-") ? at : literal(tokens, at, values);
    if (end > at) {
      String quote = token.kind() == Token.Kind.STRING ? "'" : "";
      mark(values.get(0), token, tokens.get(end - 1), quote, out);
    }
    return end;
  }

  private void mark(Object value, Token first, Token last, String quote, StringBuilder out) {
    out.append(quote).append(FIRST_MARK + lifted.size()).append(quote);
    lifted.add(new Lifted(value, first.start(), last.end()));
  }

  /** Adds the literal that starts at a token, if one does, and returns the place after it. */
  private static int literal(List<Token> tokens, int at, List<Object> values) {
    Token token = get(tokens, at);
    Token next = get(tokens, at + 1);
    if (token.is("-") && next.kind() == Token.Kind.NUMBER) {
      values.add(Literals.number("-" + next.text()));
      return at + 2;
    } else if (next.kind() == Token.Kind.STRING && token.isAny(TYPES)) {
      values.add(new Literals.Typed(token.text(), next.text()));
      return at + 2;
    } else if (token.is("interval")) {
      return interval(tokens, at, values);
    }
    switch (token.kind()) {
      case NUMBER -> values.add(Literals.number(token.text()));
      case STRING -> values.add(Literals.string(token.text()));
      case PARAMETER -> values.add(Literals.Special.UNKNOWN);
      default -> {
        return at;
      }
    }
    return at + 1;
  }

  /** {@code '7' day}, {@code 1 day 2 hours} and {@code '7 days'} all become the last form. */
  private static int interval(List<Token> tokens, int start, List<Object> values) {
    StringBuilder words = new StringBuilder();
    int at = start + 1;
    while (true) {
      int amount = get(tokens, at).is("-") ? at + 1 : at;
      Token.Kind kind = get(tokens, amount).kind();
      if (kind != Token.Kind.STRING && kind != Token.Kind.NUMBER && kind != Token.Kind.PARAMETER) {
        break;
      }
      words.append(amount > at ? " -" : " ").append(tokens.get(amount).text());
      at = amount + 1;
      if (get(tokens, at).kind() == Token.Kind.WORD && Times.unit(get(tokens, at).text()) != null) {
        words.append(' ').append(tokens.get(at++).text());
      }
      if (get(tokens, at).is("to")) {
        words.append(" to");
        at = Math.min(at + 2, tokens.size());
      }
      if (get(tokens, at).kind() != Token.Kind.NUMBER) {
        break;
      }
    }
    if (words.isEmpty()) {
      return start;
    }
    values.add(new Literals.Typed("interval", words.toString()));
    return at;
  }

  static Token get(List<Token> tokens, int at) {
    return at >= 0 && at < tokens.size() ? tokens.get(at) : Token.END;
  }
}
