package dev.inlay.stats.workload.sql;

import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** The names, subqueries and window functions in an expression, without those in its subqueries. */
final class Contents extends ExpressionVisitorAdapter<@Nullable Void> {
  private final List<Expression> names = new ArrayList<>();
  private final List<Select> subqueries = new ArrayList<>();
  private boolean window;

  Contents(Expression expression) {
    expression.accept(this, null);
  }

  List<Expression> names() {
    return names;
  }

  List<Select> subqueries() {
    return subqueries;
  }

  boolean hasWindow() {
    return window;
  }

  @Override
  public <S> @Nullable Void visit(net.sf.jsqlparser.schema.Column name, S context) {
    names.add(name);
    return null;
  }

  /** In {@code dateadd(day, 1, x)}, day is no column. */
  @Override
  public <S> @Nullable Void visit(Function call, S context) {
    if (Constants.startsWithUnit(call)) {
      call.getParameters().subList(1, 3).forEach(argument -> argument.accept(this, context));
      return null;
    }
    return super.visit(call, context);
  }

  @Override
  public <S> @Nullable Void visit(DateUnitExpression name, S context) {
    names.add(name);
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Select subquery, S context) {
    subqueries.add(subquery);
    return null;
  }

  @Override
  public <S> @Nullable Void visit(ParenthesedSelect subquery, S context) {
    return visit((Select) subquery, context);
  }

  @Override
  public <S> @Nullable Void visit(AnyComparisonExpression comparison, S context) {
    return visit(comparison.getSelect(), context);
  }

  @Override
  public <S> @Nullable Void visit(AnalyticExpression function, S context) {
    window = true;
    return null;
  }
}
