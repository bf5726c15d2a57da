package dev.inlay.stats.workload.sql;

import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Finds each read of our table in one statement, and pushes the conditions down to it. */
public final class Binder {
  /** A CTE is walked once for each use, so a chain of them can double at each link. */
  private static final int MAX_STEPS = 2_000;

  private final Shape shape;
  private final Syntax syntax;
  private final Map<List<String>, Column> columns;
  private final Predicate<List<String>> isOurs;
  private final Instant now;
  private final List<Scan> scans = new ArrayList<>();
  private int steps;

  /** A common table expression, and those that it can see. */
  private record Common(String name, WithItem<?> item, @Nullable Common outer) {}

  /**
   * Prepares to bind one statement.
   *
   * @param columns by their paths in lower case
   * @param isOurs is asked about each table's name, in lower case and in parts
   */
  public Binder(
      Shape shape,
      Syntax syntax,
      Map<List<String>, Column> columns,
      Predicate<List<String>> isOurs,
      Instant now) {
    this.shape = shape;
    this.syntax = syntax;
    this.columns = columns;
    this.isOurs = isOurs;
    this.now = now;
  }

  /** The reads of the table. Throws {@link NotUnderstood} if the statement is beyond following. */
  public List<Scan> scans() {
    try {
      select(syntax.select(), null).starred().forEach(scan -> scan.everyColumn = true);
      return scans;
    } catch (NotUnderstood e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      throw new NotUnderstood("a form of query that Inlay cannot follow");
    }
  }

  private Relation select(Select select, @Nullable Common outer) {
    if (++steps > MAX_STEPS) {
      throw new NotUnderstood("more than 2,000 subqueries once its CTEs are expanded");
    }
    Common common = outer;
    for (WithItem<?> item : orEmpty(select.getWithItemsList())) {
      common = new Common(shape.name(item.getAliasName()), item, common);
    }
    Relation relation = Relation.FOREIGN;
    if (select instanceof PlainSelect plain) {
      relation = plain(plain, common);
    } else if (select instanceof ParenthesedSelect inner) {
      relation = select(inner.getSelect(), common);
    } else if (select instanceof SetOperationList union) {
      relation = select(union.getSelects().get(0), common);
      for (Select other : union.getSelects().subList(1, union.getSelects().size())) {
        Relation branch = select(other, common);
        boolean stars = relation.outputs().isEmpty() && branch.outputs().isEmpty();
        relation =
            relation.and(stars ? branch : branch.renamed(relation.outputs()), relation.outputs());
        // JSqlParser may hang the whole union's LIMIT on its last branch.
        relation = isLimited(other) ? relation.closed() : relation;
      }
    }
    return isLimited(select) ? relation.closed() : relation;
  }

  private static boolean isLimited(Select select) {
    return select.getLimit() != null || select.getOffset() != null || select.getFetch() != null;
  }

  private Relation plain(PlainSelect select, @Nullable Common common) {
    Relation from =
        select.getFromItem() == null
            ? Relation.FOREIGN
            : joins(select.getFromItem(), select.getJoins(), common);
    boolean alone =
        !syntax.nested()
            && orEmpty(select.getJoins()).isEmpty()
            && select.getLateralViews() == null;
    if (select.getWhere() != null) {
      push(select.getWhere(), from, from.scans(), alone);
    }
    if (!syntax.nested()) {
      boolean star =
          select.getSelectItems().stream()
              .anyMatch(item -> item.getExpression() instanceof AllColumns);
      return star ? from : Relation.FOREIGN;
    }
    subqueries(select.getWhere(), common);
    subqueries(select.getHaving(), common);
    return projection(select, from, common);
  }

  private Relation projection(PlainSelect select, Relation from, @Nullable Common common) {
    boolean open =
        select.getQualify() == null
            && select.getTop() == null
            && (select.getDistinct() == null || select.getDistinct().getOnSelectItems() == null)
            && Stream.of("rollup", "cube", "grouping").noneMatch(syntax.words()::contains);
    List<String> outputs = new ArrayList<>();
    Map<String, List<String>> origins = new HashMap<>();
    List<List<String>> stars = new ArrayList<>();
    for (SelectItem<?> item : select.getSelectItems()) {
      Expression expression = item.getExpression();
      if (expression instanceof AllColumns star) {
        open &= orEmpty(star.getReplaceExpressions()).isEmpty();
        stars.add(star instanceof AllTableColumns of ? path(of.getTable()) : List.of());
        continue;
      }
      open &= !subqueries(expression, common);
      List<String> origin = path(Constants.unwrap(expression));
      String name =
          item.getAlias() != null
              ? shape.name(item.getAlias().getName())
              : origin.isEmpty() ? "_col" + outputs.size() : origin.get(origin.size() - 1);
      outputs.add(name);
      origins.put(name, origin);
    }
    Function<List<String>, List<Relation.Source>> lookup =
        name -> {
          List<String> origin = origins.get(name.get(0));
          if (origin != null) {
            return origin.isEmpty()
                ? List.of()
                : from.find(Relation.both(origin, name.subList(1, name.size())));
          }
          // Qualifiers from inside mean nothing outside, so the name must be a whole column's.
          return columns.containsKey(name) || name.size() == 1
              ? stars.stream()
                  .flatMap(star -> from.find(Relation.both(star, name)).stream())
                  .toList()
              : List.of();
        };
    Relation result =
        new Relation(
            from.scans(),
            from.padded(),
            stars.isEmpty() ? List.of() : from.starred(),
            stars.isEmpty() ? outputs : List.of(),
            lookup);
    return open ? result : result.closed();
  }

  /** Walks an expression's subqueries, and tells whether it has a window function. */
  private boolean subqueries(@Nullable Expression expression, @Nullable Common common) {
    if (expression == null || !syntax.nested()) {
      return false;
    }
    Contents contents = new Contents(expression);
    contents.subqueries().forEach(subquery -> select(subquery, common));
    return contents.hasWindow();
  }

  private Relation joins(FromItem first, @Nullable List<Join> joins, @Nullable Common common) {
    Relation left = item(first, common);
    for (Join join : orEmpty(joins)) {
      Relation right = item(join.getFromItem(), common);

      boolean keepsLeft = join.isLeft() || join.isFull();
      boolean keepsRight = join.isRight() || join.isFull();
      for (Expression on : join.getOnExpressions()) {
        // ON removes no row from a side that the join keeps whole.
        List<Scan> reached =
            Relation.both(
                keepsLeft ? List.of() : left.scans(), keepsRight ? List.of() : right.scans());
        push(on, left.and(right, List.of()), reached, false);
        subqueries(on, common);
      }
      if (!join.isSemi()) {
        left =
            (keepsRight ? left.allPadded() : left)
                .and(keepsLeft ? right.allPadded() : right, List.of());
      }
    }
    return left;
  }

  private Relation item(FromItem item, @Nullable Common common) {
    Relation relation = Relation.FOREIGN;
    List<String> qualifier = List.of();
    if (item instanceof net.sf.jsqlparser.schema.Table table) {
      qualifier = path(table);
      relation = table(qualifier, common);
    } else if (item instanceof Select select) {
      relation = select(select, common);
    } else if (item instanceof ParenthesedFromItem group) {
      relation = joins(group.getFromItem(), group.getJoins(), common);
    }
    Alias alias = item.getAlias();
    if (alias != null) {
      qualifier = List.of(shape.name(alias.getName()));
      if (!orEmpty(alias.getAliasColumns()).isEmpty()) {
        relation =
            relation.renamed(
                alias.getAliasColumns().stream().map(column -> shape.name(column.name)).toList());
      }
    }
    return item.getPivot() != null || item.getUnPivot() != null
        ? relation.closed()
        : relation.named(qualifier);
  }

  private Relation table(List<String> name, @Nullable Common visible) {
    for (Common common = visible; common != null && name.size() == 1; common = common.outer) {
      if (common.name.equals(name.get(0))) {
        Relation relation = select(common.item.getSelect(), common.outer);
        List<String> names =
            orEmpty(common.item.getWithItemList()).stream()
                .map(item -> shape.name(item.toString()))
                .toList();
        return syntax.words().contains("recursive")
            ? relation.closed()
            : names.isEmpty() ? relation : relation.renamed(names);
      }
    }
    if (!isOurs.test(name)) {
      return Relation.FOREIGN;
    }
    Scan scan = new Scan();
    scans.add(scan);
    return new Relation(
        List.of(scan),
        List.of(),
        List.of(scan),
        List.of(),
        path -> {
          Column column = columns.get(path);
          return column == null ? List.of() : List.of(new Relation.Source(scan, column));
        });
  }

  /**
   * Adds each conjunct to the reads that it is about.
   *
   * @param alone whether no other table is in sight, so that every conjunct is about ours
   */
  private void push(Expression condition, Relation scope, List<Scan> reached, boolean alone) {
    for (Scan scan : reached) {
      Predicates predicates =
          new Predicates(
              shape, new Constants(shape, now, alone), name -> column(scope, scan, name));
      for (Expression conjunct : Predicates.operands(condition, AndExpression.class)) {
        if (alone || predicates.mentions(conjunct)) {
          Filter filter = predicates.of(conjunct, false);
          boolean keepsPadding =
              scope.padded().contains(scan)
                  && filter.against(column -> ColumnStatistics.ALL_NULL) != Match.CANNOT;
          scan.conditions.add(
              keepsPadding
                  ? predicates.opaque(
                      conjunct, false, "it may hold for the nulls that an outer join adds")
                  : filter);
        }
      }
    }
  }

  private @Nullable Column column(Relation scope, Scan scan, Expression name) {
    for (Relation.Source source : scope.find(path(name))) {
      if (source.scan().equals(scan)) {
        return source.column();
      }
    }
    return null;
  }

  /** Empty unless the expression is a name. */
  private List<String> path(Expression expression) {
    if (expression instanceof net.sf.jsqlparser.schema.Column name
        && name.getArrayConstructor() == null) {
      return Relation.both(
          name.getTable() == null ? List.of() : path(name.getTable()),
          List.of(shape.name(name.getColumnName())));
    }
    return expression instanceof DateUnitExpression
        ? List.of(shape.name(expression.toString()))
        : List.of();
  }

  private List<String> path(net.sf.jsqlparser.schema.Table table) {
    List<String> parts = new ArrayList<>();
    for (String part : table.getNameParts()) {
      if (part != null) {
        parts.add(0, shape.name(part));
      }
    }
    return parts;
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
