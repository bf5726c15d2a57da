package dev.inlay.stats.workload.sql;

import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.sql.Comparisons.Term;
import dev.inlay.stats.workload.sql.Constants.Constant;
import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ValueType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import org.jspecify.annotations.Nullable;

/** Turns a condition into a filter on one read of the table, pushing NOT down as it goes. */
final class Predicates {
  private static final Map<String, String> MIRRORED =
      Map.of("=", "=", "<>", "<>", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private final Shape shape;
  private final Constants constants;
  private final Names names;

  /** Finds the table's column that an expression is, or null. */
  interface Names {
    @Nullable Column find(Expression expression);
  }

  Predicates(Shape shape, Constants constants, Names names) {
    this.shape = shape;
    this.constants = constants;
    this.names = names;
  }

  /** The operands of a chain of AND or of OR, without recursion over its length. */
  static List<Expression> operands(Expression chain, Class<? extends BinaryExpression> operator) {
    List<Expression> operands = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Expression next = Constants.unwrap(pending.pop());
      if (operator.isInstance(next)) {
        pending.push(operator.cast(next).getRightExpression());
        pending.push(operator.cast(next).getLeftExpression());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  Filter of(Expression wrapped, boolean negated) {
    Expression condition = Constants.unwrap(wrapped);
    if (condition instanceof AndExpression || condition instanceof OrExpression) {
      boolean and = condition instanceof AndExpression;
      List<Filter> parts = new ArrayList<>();
      for (Expression operand :
          operands(condition, and ? AndExpression.class : OrExpression.class)) {
        parts.add(of(operand, negated));
      }
      return and != negated ? Filter.all(parts) : Filter.any(parts);
    } else if (condition instanceof NotExpression not) {
      return of(not.getExpression(), !negated);
    }
    try {
      return leaf(condition, negated);
    } catch (NotUnderstood e) {
      return opaque(condition, negated, e.reason());
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      return opaque(condition, negated, "a literal is malformed or does not fit the column's type");
    }
  }

  Filter opaque(Expression condition, boolean negated, String reason) {
    String text = shape.restore(condition);
    return new Filter.Opaque(negated ? "NOT (" + text + ")" : text, reason);
  }

  private Filter leaf(Expression condition, boolean negated) {
    if (condition instanceof ComparisonOperator comparison) {
      return comparison(comparison, comparison.getStringExpression().replace("!=", "<>"), negated);
    } else if (condition instanceof IsDistinctExpression distinct) {
      return comparison(distinct, "<=>", negated == distinct.isNot());
    } else if (condition instanceof Between between && !between.isUsingSymmetric()) {
      boolean outside = negated != between.isNot();
      Term term = term(between.getLeftExpression());
      List<Filter> ends =
          List.of(
              Comparisons.compare(
                  term, ">=", constant(between.getBetweenExpressionStart()), outside),
              Comparisons.compare(
                  term, "<=", constant(between.getBetweenExpressionEnd()), outside));
      return outside ? Filter.any(ends) : Filter.all(ends);
    } else if (condition instanceof InExpression in) {
      Term term = term(in.getLeftExpression());
      List<Constant> list = new ArrayList<>();
      Expression right = in.getRightExpression();
      for (Expression item : right instanceof ExpressionList<?> items ? items : List.of(right)) {
        list.addAll(constants.of(item));
      }
      return Comparisons.in(term, list, negated != in.isNot());
    } else if (condition instanceof IsNullExpression test) {
      return Comparisons.isNull(
          term(test.getLeftExpression()).column(),
          negated != (test.isNot() || test.isUseNotNull()));
    } else if (condition instanceof IsBooleanExpression test) {
      return nullSafe(
          term(test.getLeftExpression()),
          new Constant(test.isTrue(), false),
          negated != test.isNot());
    } else if (condition instanceof LikeExpression like) {
      if (like.getLikeKeyWord() != LikeExpression.KeyWord.LIKE) {
        throw new NotUnderstood("bounds cannot decide ILIKE or a regular expression");
      }
      Object escape = like.getEscape() == null ? "" : constant(like.getEscape()).value();
      Object pattern =
          escape instanceof String ? constant(like.getRightExpression()).value() : escape;
      return Comparisons.like(
          term(like.getLeftExpression()).column(),
          pattern,
          escape.toString(),
          negated != like.isNot());
    } else if (condition instanceof BooleanValue constant) {
      return Filter.of(constant.getValue() != negated);
    } else if (condition instanceof Function call && call.getParameters() != null) {
      ExpressionList<?> arguments = call.getParameters();
      String name = call.getName().replace("_", "") + "/" + arguments.size();
      if (name.equals("startswith/2")) {
        return Comparisons.startsWith(
            term(arguments.get(0)).column(), constant(arguments.get(1)).value(), negated);
      } else if (name.equals("isnull/1") || name.equals("isnotnull/1")) {
        return Comparisons.isNull(
            term(arguments.get(0)).column(), negated == name.equals("isnull/1"));
      } else if (name.equals("isnan/1")) {
        Filter.Comparison nan = Comparisons.isNaN(term(arguments.get(0)).column());
        // Of null, isnan is false in Spark and null in Trino.
        Constraint others = nan.negate().certain();
        return negated
            ? new Filter.Comparison(
                nan.column(), Constraint.anyOf(List.of(others, Constraint.NULL)), others)
            : nan;
      }
    }
    return Comparisons.compare(term(condition), "=", new Constant(true, false), negated);
  }

  private Filter comparison(BinaryExpression comparison, String operator, boolean negated) {
    if (!operator.equals("<=>") && !MIRRORED.containsKey(operator)) {
      throw new NotUnderstood("Inlay does not know the operator " + operator);
    }
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    boolean mirrored = !mentions(left) && mentions(right);
    if (operator.equals("=")
        && left instanceof LongValue
        && right instanceof LongValue
        && constant(left).value() instanceof BigDecimal a
        && constant(right).value() instanceof BigDecimal b) {
      return Filter.of((a.compareTo(b) == 0) != negated);
    }
    Term term = term(mirrored ? right : left);
    if (!mirrored
        && !(right instanceof LongValue || right instanceof StringValue)
        && mentions(right)) {
      throw new NotUnderstood("it compares two columns, and statistics describe each alone");
    }
    Constant constant = constant(mirrored ? left : right);
    return operator.equals("<=>")
        ? nullSafe(term, constant, negated)
        : Comparisons.compare(
            term,
            mirrored ? MIRRORED.getOrDefault(operator, operator) : operator,
            constant,
            negated);
  }

  private static Filter nullSafe(Term term, Constant constant, boolean negated) {
    if (constant.value() == Literals.Special.NULL) {
      return Comparisons.isNull(term.column(), negated);
    }
    Filter values = Comparisons.compare(term, "=", constant, negated);
    return negated ? Filter.any(List.of(values, Comparisons.isNull(term.column(), false))) : values;
  }

  private Constant constant(Expression expression) {
    return constants.of(expression).get(0);
  }

  /** Whether a column of the table occurs in the expression, outside its subqueries. */
  boolean mentions(Expression expression) {
    return firstColumn(expression) != null;
  }

  private @Nullable Column firstColumn(Expression expression) {
    for (Expression name : new Contents(expression).names()) {
      Column column = names.find(name);
      if (column != null) {
        return column;
      }
    }
    return null;
  }

  /** Sees through the casts that keep a column's order, as Spark and Trino do. */
  private Term term(Expression wrapped) {
    Expression expression = Constants.unwrap(wrapped);
    Expression inner = expression;
    String type = "";
    if (expression instanceof CastExpression cast) {
      inner = cast.getLeftExpression();
      type = Constants.typeOf(cast);
    } else if (expression instanceof Function call
        && call.getName().matches("date|to_date")
        && call.getParameters() != null
        && call.getParameters().size() == 1) {
      inner = call.getParameters().get(0);
      type = "date";
    }
    Column column = names.find(Constants.unwrap(inner));
    if (column != null && !column.isOrderable()) {
      throw new NotUnderstood(
          column.name()
              + (column.repeated() ? " lies in a list or map" : " is " + column.type().name())
              + ", for which Parquet keeps no usable bounds");
    } else if (column != null && (type.isEmpty() || keepsValues(column.type(), type))) {
      return new Term(column, false);
    } else if (column != null
        && type.equals("date")
        && column.type().name().startsWith("timestamp")) {
      return new Term(column, true);
    }
    Column within = firstColumn(expression);
    if (within != null) {
      throw new NotUnderstood(
          within.name()
              + " stands inside a function, cast or calculation; compare the bare column");
    }
    if (expression.toString().equals(Shape.UNREADABLE)) {
      throw new NotUnderstood(
          "the plan cuts a filter short, or writes it in a form that Inlay does not read; EXPLAIN FORMATTED prints filters whole");
    }
    throw new NotUnderstood(
        expression instanceof net.sf.jsqlparser.schema.Column name
            ? shape.name(name.getColumnName()) + " is not a column of this table"
            : "it tests no column of this table");
  }

  private static boolean keepsValues(ValueType from, String to) {
    return switch (to) {
      case "bigint", "long" -> from.domain().equals("integer");
      case "int", "integer" -> from.name().equals("int32");
      case "double" -> from.order() == KeyOrder.DOUBLE || from.name().equals("int32");
      case "string" -> from.name().equals("string");
      case "date" -> from.name().equals("date");
      case "timestamp" -> from.name().equals("date") || from.name().equals("timestamp(ms)");
      default -> false;
    };
  }
}
