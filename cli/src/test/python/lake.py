"""Writes and reads Iceberg tables with pyiceberg, for PyIcebergIT."""

import datetime
import hashlib
import random
import sys

import pyarrow as pa
import pyarrow.dataset as ds
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable


def catalog(folder):
    return SqlCatalog("lake", uri=f"sqlite:///{folder}/catalog.db", warehouse=f"file://{folder}")


def rows(table):
    return sorted(repr(sorted(row.items())) for row in table.to_pylist())


def create(folder):
    lake = catalog(folder)
    lake.create_namespace("db")
    draw = random.Random(1).randrange
    batches = [
        pa.Table.from_pylist(
            [
                {"a": draw(10**6), "b": f"é{draw(999)}", "day": datetime.date(2020, 1, 1 + draw(2)), "tags": [draw(9)]}
                for _ in range(3000)
            ]
        )
        for _ in range(3)
    ]
    table = lake.create_table("db.t", batches[0].schema)
    with table.update_spec() as spec:
        spec.add_identity("day")
    for batch in batches:
        table.append(batch)
    read(folder)


def read(folder):
    table = catalog(folder).load_table("db.t")
    found = [rows(table.scan(row_filter=where).to_arrow()) for where in ("true", "a < 50000", "b = 'é7'")]
    print(hashlib.sha256(repr(found).encode()).hexdigest(), table.current_snapshot().summary.operation.value)


def compare(plain, iceberg):
    parts = pa.schema({"year": pa.int64(), "day": pa.date32(), "code": pa.string()})
    stored = pa.unify_schemas([file.physical_schema for file in ds.dataset(plain).get_fragments()] + [parts])
    expected = ds.dataset(plain, schema=stored, partitioning=ds.partitioning(parts, flavor="hive")).to_table()
    table = StaticTable.from_metadata(iceberg)
    assert rows(table.scan().to_arrow()) == rows(expected)
    types = ", ".join(f"{field.name} {table.schema().find_type(field.source_id)}" for field in table.spec().fields)
    files = len(list(table.scan(row_filter="code = 'a/b'").plan_files()))
    print(f"{len(expected)} rows; {types}; {files} file for one code")


globals()[sys.argv[1]](*sys.argv[2:])
