package dev.inlay.stats.workload.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Respells what Spark, Trino and their drivers take and JSqlParser does not. No change alters which
 * filters reach a table.
 */
final class Dialects {
  private static final Set<String> NESTED_TYPES = Set.of("array", "map", "row", "struct");
  private static final Set<String> ORDERINGS = Set.of("cluster", "distribute", "sort");

  private final List<Token> tokens;
  private final List<Token> plain = new ArrayList<>();
  private int at;
  private int depth;

  /** The depth of a DISTRIBUTE BY that a SORT BY may still follow, else -1. */
  private int distributed = -1;

  private Dialects(List<Token> tokens) {
    this.tokens = tokens;
  }

  static List<Token> simplify(List<Token> tokens) {
    Dialects dialects = new Dialects(tokens);
    while (dialects.at < tokens.size()) {
      dialects.at += dialects.respell(dialects.ahead(0));
    }
    return dialects.plain;
  }

  /** Returns how many tokens it has dealt with. */
  private int respell(Token token) {
    Token next = ahead(1);
    if ((token.is("anti") || token.is("semi")) && next.is("join")) {
      // An anti join's filters reach as far as those of a semi join.
      return write(ahead(-1).is("left") ? "semi" : "left semi", 1);
    } else if (token.isAny(ORDERINGS) && next.is("by")) {
      boolean second = token.is("sort") && distributed == depth;
      distributed = token.is("distribute") ? depth : -1;
      return write(second ? "," : "order by", 2);
    } else if (token.is("tablesample") && next.is("(")) {
      return closing(1, "(", ")");
    } else if (token.isAny(NESTED_TYPES) && ahead(-1).is("as") && (next.is("(") || next.is("<"))) {
      return write("nested_type", closing(1, next.text(), next.is("(") ? ")" : ">"));
    } else if ((token.is("with") || token.is("without"))
        && next.is("time")
        && ahead(2).is("zone")) {
      return 3;
    } else if (token.is("with")
        && at + 3 >= tokens.size()
        && at > 0
        && (next.is("no") || next.is("data"))) {
      return tokens.size() - at;
    } else if (token.is("insert") && depth == 0 && tokens.get(0).is("with") && ahead(-1).is(")")) {
      int count = 1;
      while (at + count < tokens.size() && !ahead(count).is("select")) {
        count++;
      }
      return count;
    } else if (token.kind() == Token.Kind.PARAMETER
        && token.text().startsWith(":")
        && ahead(-1).kind() == Token.Kind.WORD
        && ahead(-1).end() == token.start()) {
      // A path into JSON, as in payload:id, is no column of the table.
      return write(". json_" + token.text().substring(1), 1);
    } else if (token.is("%")
        && ahead(-1).kind() == Token.Kind.SYMBOL
        && !ahead(-1).is(")")
        && !ahead(-1).is("]")) {
      // Python's parameters: %s and %(name)s.
      int count = next.is("(") ? closing(1, "(", ")") + 1 : 2;
      plain.add(
          new Token(
              Token.Kind.PARAMETER,
              "?",
              token.start(),
              Math.max(token.end(), ahead(count - 1).end())));
      return count;
    } else if (token.is("==")) {
      plain.add(new Token(token.kind(), "=", token.start(), token.end()));
      return 1;
    }
    depth += token.nesting();
    distributed = token.is("select") ? -1 : distributed;
    plain.add(token);
    return 1;
  }

  private int write(String words, int replaced) {
    plain.add(new Token(Token.Kind.WORD, words, ahead(0).start(), ahead(replaced - 1).end()));
    return replaced;
  }

  /** The count of tokens up to the bracket that closes the one at an offset. */
  private int closing(int offset, String open, String close) {
    int count = offset;
    int level = 0;
    do {
      level += ahead(count).is(open) ? 1 : ahead(count).is(close) ? -1 : 0;
      count++;
    } while (level > 0 && at + count < tokens.size());
    return count;
  }

  private Token ahead(int offset) {
    return Shape.get(tokens, at + offset);
  }
}
