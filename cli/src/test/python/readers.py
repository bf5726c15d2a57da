"""Reads with pyarrow and pyiceberg. Answers each line [function, argument, ...] with a line of JSON."""

import functools
import hashlib
import json
import operator
import sys
import traceback
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyiceberg.table import StaticTable

OPERATORS = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "<>": operator.ne}


def plain(scalar: pa.Scalar) -> Any:
    """A value with nothing lost: Python's times lack nanoseconds and far years."""
    if not scalar.is_valid:
        return None
    if isinstance(scalar, pa.StructScalar):
        return [plain(field) for field in scalar.values()]
    if isinstance(scalar, pa.ListScalar):
        return [plain(element) for element in scalar.values]
    return scalar.value if pa.types.is_temporal(scalar.type) else scalar.as_py()


def contents(files: list[str]) -> dict[str, list[str]]:
    """The distinct schemas and the sorted rows, as text."""
    schemas, rows = set(), []
    for file in files:
        reader = pq.ParquetFile(file, page_checksum_verification=True)
        table = reader.read()
        schemas.add(table.schema.to_string(truncate_metadata=False, show_schema_metadata=False))
        rows += [repr([plain(value) for value in row]) for row in zip(*table.columns)]
    return {"schemas": sorted(schemas), "rows": sorted(rows)}


def fingerprint(table: pa.Table) -> str:
    """Equal for equal rows in any order, given a unique column `id`."""
    table = table.sort_by("id")
    digest = hashlib.sha256()
    for column in table.columns:
        digest.update(repr(column.to_pylist()).encode())
    return f"{table.num_rows} {digest.hexdigest()}"


@functools.lru_cache(maxsize=1)
def whole(folder: str) -> pa.Table:
    return pq.read_table(folder)


def filtered(folder: str, push_down: bool, column: str, comparison: str, value: str) -> str:
    field = pc.field(*column.split("."))
    if comparison == "IS NULL":
        condition = field.is_null()
    elif value == "NaN":
        condition = field.is_nan()
    else:
        types = pq.ParquetDataset(folder).schema.empty_table().flatten()
        condition = OPERATORS[comparison](field, pa.scalar(value).cast(types[column].type))
    return fingerprint(pq.read_table(folder, filters=condition) if push_down else whole(folder).filter(condition))


def unfiltered(folder: str) -> str:
    return fingerprint(pq.read_table(folder, page_checksum_verification=True))


def iceberg(table: str, condition: str, snapshot: int | None) -> dict[str, Any]:
    scan = StaticTable.from_metadata(table).scan(row_filter=condition, snapshot_id=snapshot)
    return {"rows": fingerprint(scan.to_arrow()), "files": len(list(scan.plan_files()))}


FUNCTIONS = {function.__name__: function for function in (contents, filtered, unfiltered, iceberg)}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = FUNCTIONS[name](*arguments)
    except Exception:
        answer = {"error": traceback.format_exc()}
    print(json.dumps(answer), flush=True)
