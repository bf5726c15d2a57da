package dev.inlay.stats.workload.sql;

import java.util.Set;

/**
 * A piece of SQL text.
 *
 * @param text a word in lower case; a string or a quoted name without its quotes
 */
record Token(Kind kind, String text, int start, int end) {
  static final Token END = new Token(Kind.SYMBOL, "", 0, 0);

  enum Kind {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    UNCLOSED
  }

  /** Whether it is that word or symbol. */
  boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
  }

  boolean isAny(Set<String> words) {
    return kind == Kind.WORD && words.contains(text);
  }

  /** By how much it deepens the nesting of parentheses. */
  int nesting() {
    return is("(") ? 1 : is(")") ? -1 : 0;
  }
}
