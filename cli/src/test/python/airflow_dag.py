"""Runs docs/airflow/inlay_nightly.py under the Airflow of this Python. Starts no server."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[4]
LAUNCHER = ROOT / "bin/optimize"

OPTIONS = """
columns: [customer_id, total]
target-file-size: 1MB
tables:
  - missing
  - busy
  - table: demo/orders
    columns: [ordered_at, customer_id, product_url]
    target-file-size: 147kB
"""

# Holds a table's lock, as another run would, while Inlay first tries to rewrite it.
RIVAL = f"""#!{sys.executable}
import fcntl, os, subprocess, sys
if "--table=busy" in sys.argv and "--dry-run" not in sys.argv and not os.path.exists(".busy.inlay"):
    os.mkdir(".busy.inlay", 0o700)
    lock = open(".busy.inlay/lock", "w")
    fcntl.lockf(lock, fcntl.LOCK_EX)
sys.exit(subprocess.call([{str(LAUNCHER)!r}, *sys.argv[1:]]))
"""


def run_dag(work: Path) -> sqlite3.Connection:
    subprocess.run([LAUNCHER, "demo", work / "demo", "--quiet"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(
        [LAUNCHER, "--table", work / "demo/orders", "--columns=ordered_at", "--output", work / "busy"],
        check=True,
        capture_output=True,
    )
    (work / "nightly.yaml").write_text(OPTIONS)
    (work / "rival").write_text(RIVAL)
    (work / "rival").chmod(0o755)
    (work / "dags").mkdir()
    shutil.copy(ROOT / "docs/airflow/inlay_nightly.py", work / "dags")
    settings = os.environ | {
        "AIRFLOW_HOME": str(work),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__METRICS__OTEL_ON": "false",
        "AIRFLOW__TRACES__OTEL_ON": "false",
        "SCARF_ANALYTICS": "false",
        "INLAY_PROGRAM": str(work / "rival"),
        "INLAY_OPTIONS_FILE": str(work / "nightly.yaml"),
        "INLAY_RETRY_SECONDS": "1",
    }
    for command in (["db", "migrate"], ["dags", "test", "inlay_nightly"]):
        with open(work / "airflow.log", "a") as log:
            subprocess.run(
                [sys.executable, "-m", "airflow", *command],
                env=settings,
                stdout=log,
                stderr=log,
                check=False,  # One table fails on purpose, and the DAG with it.
                timeout=600,
            )
    return sqlite3.connect(work / "airflow.db")


def check(database: sqlite3.Connection) -> None:
    rows = database.execute("select task_id, state, try_number from task_instance")
    tasks = {task: (state, tries) for task, state, tries in rows}
    assert tasks == {
        "plan_missing": ("failed", 1),
        "optimize_missing": ("upstream_failed", 0),
        "plan_busy": ("success", 1),
        "optimize_busy": ("success", 2),
        "plan_demo_orders": ("success", 1),
        "optimize_demo_orders": ("skipped", 1),
    }, tasks
    rows = database.execute("select task_id, value from xcom where key = 'return_value'")
    results = {task: json.loads(value) for task, value in rows}
    assert results["plan_busy"]["status"] == "dry-run", results
    assert results["optimize_busy"]["status"] == "optimized", results
    assert results["optimize_busy"]["skipRatio"]["after"] > 0.5, results


with tempfile.TemporaryDirectory() as folder:
    try:
        check(run_dag(Path(folder)))
    except (AssertionError, sqlite3.Error):
        print(Path(folder, "airflow.log").read_text()[-8000:])
        raise
print("The DAG optimized one table after a retry, skipped one, and failed one without a retry.")
