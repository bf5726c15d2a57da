"""Writes, changes and reads Delta tables with delta-rs. Answers each line of JSON with one."""

import json
import random
import sys
import traceback
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
from deltalake import DeltaTable, QueryBuilder, write_deltalake

START = datetime(2024, 1, 1, tzinfo=UTC)


def batch(first: int, count: int) -> pa.Table:
    dice, ids = random.Random(first), range(first, first + count)
    columns = {
        "id": pa.array(ids, pa.int64()),
        "p": pa.array([["a/b c:%+", "é", None][i % 3] for i in ids], pa.string()),
        "n": pa.array([dice.randrange(1000) for _ in ids], pa.int32()),
        "ts": [START + timedelta(microseconds=dice.randrange(10**13)) for _ in ids],
        "local": [datetime(2024, 1, 1) + timedelta(seconds=i) for i in ids],
        "x": [float("nan") if i == 7 else i / 7 for i in ids],
        "d": pa.array([Decimal(i) / 8 for i in ids], pa.decimal128(24, 3)),
        "day": [date(2024, 1, 1) + timedelta(days=i % 400) for i in ids],
        "s": [{"ok": i % 2 == 0, "l": [i, None]} for i in ids],
        "raw": [str(i).encode() for i in ids],
    }
    table = pa.table(columns)
    return table.cast(table.schema.set(0, pa.field("id", pa.int64(), nullable=False)))


def create(table: str, properties: dict[str, str]) -> None:
    write_deltalake(table, batch(0, 1500), partition_by=["p"], configuration=properties)
    DeltaTable(table).alter.add_constraint({"positive": "id >= 0"})
    DeltaTable(table).create_checkpoint()
    append(table, 1500, 1500)


def append(table: str, first: int, count: int) -> None:
    write_deltalake(table, batch(first, count), mode="append")


def append_until(table: str, marker: str) -> int:
    """Commits one row at a time, as fast as it can, until the file exists. Returns how many."""
    count = 0
    while not Path(marker).exists():
        append(table, 100_000 + count, 1)
        count += 1
    return count


def delete(table: str, condition: str) -> None:
    DeltaTable(table).delete(condition)


def rows(table: str, version: int | None, condition: str) -> list[str]:
    query = QueryBuilder().register("t", DeltaTable(table, version=version))
    return sorted(map(str, pa.table(query.execute(f"select * from t where {condition}").read_all()).to_pylist()))


def filtered(table: str) -> list[int]:
    """How many rows the pyarrow reader finds, which skips files by rules of its own."""
    data = DeltaTable(table).to_pyarrow_dataset()
    return [data.to_table(filter=condition).num_rows for condition in (
        ds.field("n") < 100, ds.field("x") > 400, ds.field("ts") < START + timedelta(days=9),
        ds.field("d") == Decimal("0.125"), ds.field("day") == date(2024, 1, 2))]


def changes(table: str, version: int) -> list[str]:
    feed = pa.table(DeltaTable(table).load_cdf(starting_version=version).read_all())
    return [f"{row['_change_type']} {row['id']}" for row in feed.to_pylist()]


def tidy(table: str) -> int:
    """Checkpoints and vacuums. Returns the number of deleted files."""
    DeltaTable(table).create_checkpoint()
    return len(DeltaTable(table).vacuum(retention_hours=0, dry_run=False, enforce_retention_duration=False, full=True))


FUNCTIONS: dict[str, Any] = {
    function.__name__: function for function in (create, append, append_until, delete, rows, filtered, changes, tidy)}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = FUNCTIONS[name](*arguments)
    except Exception:
        answer = {"error": traceback.format_exc()}
    print(json.dumps(answer), flush=True)
