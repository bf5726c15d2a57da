package dev.inlay.stats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '^',
      textBlock =
          """
      age > 25 and ID <= -3 => Age 26.. & id ..-2
      25 < age => Age 26..
      age > 2.5 and age < 1e1 => Age 3..10
      age = 2.5 => none
      age == 3 or age = 5L => Age 3,5
      id > 99999999999999999999 => none
      id = 9007199254740993 => id 9007199254740993
      big >= 18446744073709551615 => big 9223372036854775807
      price between 1.005 and DECIMAL '2' => price 101..201
      price = cast(1.555 as decimal(10,2)) => price 156
      age not between 1 and 5 => Age ..1,6..
      age in (3, -1, 3) and name in ('b') => Age -1,3 & name b
      age in (1, 2) and id = 1 or id = 2 => Age 1,2 & id 1 or id 2
      age not in (1, null) => none
      age in (1, null, 1 + 1) => Age 1,2
      not (age < 5 or name is null) => Age 5.. & name ..
      not age = 1 and id != 2 => Age ..1,2.. & id ..2,3..
      age = null => none
      ^age <=> null^ => Age null
      age is distinct from 1 => Age ..1,2..,null
      age is not distinct from 1 => Age 1
      paid and not (paid is false) => paid 1
      name like 'ab%' => name ab..ac
      name like 'ab_c%' => name ab..ac
      name not like 'ab%' => name ..ab,ac..
      name like 'a!%b%' escape '!' => name a%b..a%c
      name = 'it''s; -- fine' => name it's; -- fine
      `name` = "Bob" => name Bob
      "geo"."city" > 'a' => geo.city a+..
      year = 2024 and day = DATE '1970-01-03' => year 2024 & day 2
      day in (date '1970-01-02', date '1970-01-04') => day 1,3
      day >= cast('1970-01-05' as date) and day < '1970-01-09'::date => day 4..8
      ts >= TIMESTAMP '1970-01-01 01:00:01.5 +01:00' => ts 1500..
      ts < '1970-01-02' => ts ..86400000
      date(ts) = date '1970-01-02' => ts 86400000..172800000
      cast(ts as date) <= '1970-01-01' => ts ..86400000
      cast(age as bigint) = '7' => Age 7
      day >= current_date - interval '7' day => day ~23..
      day >= current_date() - INTERVAL 1 weeks and day < '1970-02-01' => day ~23..31
      day > date_sub(current_date, 8) => day ~23..
      day >= date_add('day', -7, current_date) => day ~23..
      day >= dateadd(day, -7, current_date) => day ~23..
      day >= current_date - 7 => day ~23..
      ts > now() - interval '30 days' => ts ~10001..
      ts >= date_trunc('month', current_timestamp) => ts ~0..
      name >= date_format(current_date, '%Y-%m-%d') => name ~1970-01-31..
      1 = 1 and age = ? and id between :a and :b and name = '${x}' => Age =? & id <? & name =?
      day > current_date - interval ? day => day <?
      age = 1 or lower(name) = 'a' => all
      age = 1 and not (id % 2 = 0) => Age 1
      select count(*), sum(if(id > 1, 1, 0)) from hive.shop.Sales s where s.age = 1 limit 5 => Age 1
      select * from shop.sales where shop.sales.geo.city = 'a' => geo.city a
      select * from sales version as of 12 where age = 1 => Age 1
      select * from parquet.`s3://b/shop/sales/` where age = 1 => Age 1
      select * from sales lateral view explode(x) t as y where age = 1 => Age 1
      select * from sales cross join unnest(x) as t(y) where age = 1 => Age 1
      select * from sales s join mysql.crm.users u on s.id = u.id and s.year = 2 where u.age = 1 => year 2
      select * from sales s, users u where s.age = 1 or u.age = 2 => all
      select * from shop.sales a join pg.crm.sales b on a.id = b.id where a.age = 1 and b.age = 2 => Age 1
      select * from sales a join sales b on a.id = b.id where a.age = 1 and b.age = 2 => Age 1; Age 2
      select * from sales s left join users u on s.age = 1 => all
      select * from sales s left anti join users u on s.age = 1 where s.id = 2 => id 2
      select * from sales left anti join users u on sales.age = 1 where id = 2 => id 2
      select * from sales left semi join users u on sales.id = u.id where age = 2 => Age 2
      select * from users u left join sales s on s.age = 1 where s.id is null => Age 1
      select * from users u full join sales s on s.age = 1 where s.id = 3 => id 3
      with r as (select age as a, id + 1 as id from sales where year = 1) select * from r where a = 2 and id = 3 => year 1 & Age 2
      with r(x) as (select age from sales), sales as (select * from r) select * from sales where x = 2 => Age 2
      select * from (select * from sales limit 9) t where age = 1 => all
      select * from (select s.*, rank() over (order by id) r from sales s) where age = 1 => all
      select * from (select age, max(id) id from sales group by age) where age = 1 and id = 2 => Age 1
      select * from (select age from sales union all select id from sales) t where age = 1 => Age 1; id 1
      select * from users where age = 2 and id in (select id from sales where year = 1) => year 1
      select * from users u where exists (select 1 from sales s where s.id = u.id and u.age = 1 and s.age = 2) => Age 2
      insert into t (a) select age from sales where age = 1 => Age 1
      create table t with (format = 'x') as (select * from sales where age = 1) => Age 1
      delete from sales where age = 1 => Age 1
      with a as (select * from sales where age = 1) insert overwrite table t partition (d) select * from a => Age 1
      create table t as select * from sales where age = 1 with no data => Age 1
      select * from sales where age = 1 distribute by id sort by name => Age 1
      select * from (select * from sales cluster by id) where age = 1 sort by id => Age 1
      select * from sales tablesample (10 percent) where age = 1 => Age 1
      select cast(x as map(varchar, row(a int))), cast(y as array<struct<a:int>>) from sales where age = 1 => Age 1
      select name:a.b from sales where name:city = 'x' and geo:city = 'x' and age = 1 => Age 1
      id = %s and name in (%(name)s) and age % 2 = 0 => id =? & name =?
      ts >= cast('1970-01-02' as timestamp(6) with time zone) => ts 86400000..
      ts >= from_unixtime(60) and ts < date_parse('1970-01-02 00:00', '%Y-%m-%d %H:%i') => ts 60000..86400000
      day >= to_date('19700105', 'yyyyMMdd') and day < make_date(1970, 1, 9) => day 4..8
      day = to_date('1970-02-01', 'yyyy-dd-MM') => all
      day between trunc(current_date, 'MM') and last_day(current_date) => day ~0..~31
      day >= current_date - 7 * interval '1' day => day ~23..
      name like concat('a', 'b') || '%' => name ab..ac
      """)
  void findsTheFilterOnOurTable(String sql, String expected) {
    Workload workload = Sales.bind(sql);
    assertThat(Sales.show(workload)).as("%s %s", sql, workload.sentences()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '^',
      textBlock =
          """
      year(ts) = 2024 => ts stands inside a function
      name like '%x' => fixed prefix
      age = id => two columns
      agee = 1 => agee is not a column
      old > '2024-01-01' => old is int96
      name = 5 => casts the column
      day = 'soon' => malformed
      id in (select 1) => subquery
      """)
  void namesWhatCannotBePushedDown(String filter, String reason) {
    assertThat(Sales.bind(filter).queries().get(0).filter().opaqueParts())
        .singleElement()
        .satisfies(
            part -> {
              assertThat(part.reason()).contains(reason);
              assertThat(part.text().replace(" ", ""))
                  .isEqualToIgnoringCase(filter.replace(" ", ""));
            });
  }

  @Test
  void badStatementsAreCountedAndDoNotStopTheRest() {
    String doubling =
        IntStream.range(1, 40)
            .mapToObj(i -> "t" + i + " as (select * from t" + (i - 1) + " a, t" + (i - 1) + " b)")
            .collect(Collectors.joining(", "));
    Workload workload =
        Sales.bind(
            String.join(
                ";\n",
                "select from where",
                "select * from sales where name = 'open",
                "use shop",
                "(".repeat(5000) + "age = 1" + ")".repeat(5000),
                "with t0 as (select * from sales), " + doubling + " select * from t39",
                "age = 1e999999999",
                "select * from users",
                "select * from sales where age = 1\nSELECT * FROM sales WHERE AGE=1"));
    assertThat(Sales.show(workload)).isEqualTo("all; Age 1");
    assertThat(workload.queries().get(1).weight()).isEqualTo(2);
    assertThat(workload.statements()).isEqualTo(9);
    assertThat(workload.problems())
        .hasSize(7)
        .anyMatch(
            problem ->
                problem.firstSeen().equals("--query, line 3")
                    && problem.reason().equals("not a query"));
  }

  @Test
  void theFlatFormStaysSmall() {
    String list =
        IntStream.range(0, 30_000).mapToObj(i -> "" + 2 * i).collect(Collectors.joining(","));
    assertThat(Sales.show(Sales.bind("id in (" + list + ")"))).isEqualTo("id 0..59999");
    String product =
        IntStream.range(0, 40)
            .mapToObj(i -> "(id <> " + i + " or age <> " + i + ")")
            .collect(Collectors.joining(" and "));
    assertThat(Sales.bind(product).queries().get(0).alternatives()).hasSizeBetween(1, 16);
  }

  @Test
  void anotherNameIsTakenByItsColumnsAndReported() {
    Workload workload =
        Sales.bind(
            "select * from facts where age = 1 and id = 2", "select * from users where id = 3");
    assertThat(Sales.show(workload)).isEqualTo("Age 1 & id 2");
    assertThat(workload.notes()).singleElement().asString().contains("facts");
    QueryLog tie =
        QueryLog.read(
            List.of("select * from a where id = 1", "select * from x.b where id = 2"),
            List.of(),
            1);
    assertThat(tie.bind(Sales.TARGET, Sales.CLOCK).queries()).isEmpty();
    assertThat(Sales.show(tie.bind(new Target("/t", Sales.TARGET.columns(), "B"), Sales.CLOCK)))
        .isEqualTo("id 2");
  }

  @Test
  void aTableMayBeReadByPathAndByName() {
    assertThat(
            Sales.show(
                Sales.bind(
                    "select * from parquet.`/warehouse/shop.db/sales` where age = 1",
                    "select * from spark_catalog.default.sales where age = 2",
                    "select * from `/staging/sales` where age = 3")))
        .isEqualTo("Age 1; Age 2");
  }

  @Test
  void aQueryReadsTheColumnsThatItNames() {
    assertThat(
            Sales.bind("select geo, count(*) from sales where age = 1 group by 1")
                .queries()
                .get(0)
                .columns())
        .extracting(Column::name)
        .containsExactly("Age", "geo.city");
  }

  @Test
  void aScopeMustBeUnderstoodInFull() {
    assertThat(QueryLog.ofFilter("age > 1").bindFilter(Sales.TARGET, Sales.CLOCK).comparisons())
        .hasSize(1);
    for (String bad : List.of("agee > 1", "age >", "age = ?", "")) {
      assertThatThrownBy(() -> QueryLog.ofFilter(bad).bindFilter(Sales.TARGET, Sales.CLOCK))
          .isInstanceOf(InlayException.class)
          .hasMessageContaining("--where");
    }
  }
}
