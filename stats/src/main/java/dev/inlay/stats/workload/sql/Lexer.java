package dev.inlay.stats.workload.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the tokens of Spark's, Trino's and Athena's SQL, without comments. */
public final class Lexer {
  private static final Set<String> BEFORE_SELECT =
      Set.of("union", "intersect", "except", "minus", "all", "distinct");
  private static final Set<String> PAIRS =
      Set.of("<=", ">=", "<>", "!=", "==", "||", "::", "->", "=>");

  private final String text;
  private int at;

  private Lexer(String text) {
    this.text = text;
  }

  /** A statement of a script, and the line on which it starts. */
  public record Piece(String text, int line) {}

  static List<Token> tokens(String text) {
    Lexer lexer = new Lexer(text);
    List<Token> tokens = new ArrayList<>();
    for (Token token = lexer.next(); token != null; token = lexer.next()) {
      tokens.add(token);
    }
    return tokens;
  }

  /** Splits at semicolons, and where a line starts a second query without one. */
  public static List<Piece> split(String script) {
    Lexer lexer = new Lexer(script);
    List<Piece> pieces = new ArrayList<>();
    Token first = null;
    Token last = Token.END;
    int line = 1;
    int counted = 0;
    int depth = 0;
    boolean selected = false;
    while (true) {
      Token token = lexer.next();
      boolean ends =
          token == null
              || token.is(";")
              || (selected
                  && depth == 0
                  && (token.is("select") || token.is("with"))
                  && !last.isAny(BEFORE_SELECT)
                  && script.charAt(token.start() - 1) == '\n');
      if (ends && first != null) {
        for (; counted < first.start(); counted++) {
          line += script.charAt(counted) == '\n' ? 1 : 0;
        }
        pieces.add(new Piece(script.substring(first.start(), last.end()), line));
        first = null;
        depth = 0;
        selected = false;
      }
      if (token == null) {
        return pieces;
      } else if (!token.is(";")) {
        first = first == null ? token : first;
        last = token;
        depth += token.nesting();
        selected |= depth == 0 && token.is("select");
      }
    }
  }

  private @Nullable Token next() {
    skipSpace();
    if (at == text.length()) {
      return null;
    }
    int start = at;
    char c = text.charAt(at);
    if (c == '\'' || c == '"' || c == '`') {
      return quoted(c);
    } else if (Character.isLetter(c) || c == '_') {
      skipWord();
      return token(Token.Kind.WORD, start);
    } else if (isDigit(at) || (c == '.' && isDigit(at + 1))) {
      while (isDigit(at) || peek(at) == '.') {
        at++;
      }
      at += "eE".indexOf(peek(at)) >= 0 && "+-".indexOf(peek(at + 1)) >= 0 ? 2 : 0;
      skipWord();
      return token(Token.Kind.NUMBER, start);
    } else if (text.startsWith("${", at) || text.startsWith("{{", at)) {
      while (at < text.length() && peek(at) != '}' && peek(at) != '\n') {
        at++;
      }
      while (peek(at) == '}') {
        at++;
      }
      return token(Token.Kind.PARAMETER, start);
    } else if (c == '?' || ((c == '$' || c == ':') && Character.isLetterOrDigit(peek(at + 1)))) {
      at++;
      skipWord();
      return token(Token.Kind.PARAMETER, start);
    }
    boolean pair = at + 1 < text.length() && PAIRS.contains(text.substring(at, at + 2));
    at += text.startsWith("<=>", at) ? 3 : pair ? 2 : 1;
    return token(Token.Kind.SYMBOL, start);
  }

  private Token token(Token.Kind kind, int start) {
    return new Token(kind, text.substring(start, at).toLowerCase(Locale.ROOT), start, at);
  }

  /**
   * A quote that is still open at a semicolon that ends a line is taken as unclosed, so that it
   * cannot swallow the statements after it. A backslash escapes in Spark and not in Trino; before a
   * quote it is taken to if a letter follows.
   */
  private Token quoted(char quote) {
    int start = at++;
    StringBuilder content = new StringBuilder();
    for (; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == ';' && (peek(at + 1) == '\n' || peek(at + 1) == '\r')) {
        break;
      } else if (c == '\\' && peek(at + 1) == quote && Character.isLetter(peek(at + 2))) {
        c = text.charAt(++at);
      } else if (c == quote && peek(++at) != quote) {
        Token.Kind kind = quote == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED;
        return new Token(kind, content.toString(), start, at);
      }
      content.append(c);
    }
    return new Token(Token.Kind.UNCLOSED, "", start, at);
  }

  private void skipSpace() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c <= ' ' || Character.isSpaceChar(c) || c == '\uFEFF') {
        at++;
      } else if (c == '#' || text.startsWith("--", at)) {
        skipPast("\n");
      } else if (text.startsWith("/*", at)) {
        skipPast("*/");
      } else {
        return;
      }
    }
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at + 1);
    at = found < 0 ? text.length() : found + end.length();
  }

  private void skipWord() {
    while (Character.isLetterOrDigit(peek(at)) || peek(at) == '_') {
      at++;
    }
  }

  private boolean isDigit(int index) {
    return peek(index) >= '0' && peek(index) <= '9';
  }

  private char peek(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }
}
