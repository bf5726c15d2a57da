"""Plans every table of an Inlay options file, and optimizes those that gain enough."""

import json
import os
import re
import subprocess
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.sdk import dag, get_current_context, task

PROGRAM = os.environ.get("INLAY_PROGRAM", "/opt/inlay/bin/optimize")
OPTIONS = Path(os.environ.get("INLAY_OPTIONS_FILE", "/etc/inlay/nightly.yaml"))
RETRY_SECONDS = float(os.environ.get("INLAY_RETRY_SECONDS", "600"))
CONFLICT = 3

Result = dict[str, Any]


def inlay(table: str, *options: str) -> Result:
    """Runs Inlay on one table. Only a conflict with another writer is retried."""
    ran = subprocess.run(
        [PROGRAM, f"--options-file={OPTIONS}", f"--table={table}", "--json", *options],
        cwd=OPTIONS.parent,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if ran.returncode == CONFLICT:
        raise RuntimeError(f"Another writer got in the way: {ran.stdout}")
    if ran.returncode != 0:
        raise AirflowFailException(f"Inlay ended with code {ran.returncode}: {ran.stdout}")
    return json.loads(ran.stdout)


def gain(plan: Result) -> float:
    """The share of the rows that queries read today, or of the files, that the plan saves."""
    skipped, files = plan["skipRatio"], plan["files"]
    fewer_rows = (skipped["expected"] - skipped["before"]) / max(1e-9, 1 - skipped["before"])
    return max(fewer_rows, (files["before"] - files["after"]) / max(1, files["before"]))


@task(multiple_outputs=False)
def dry_run(table: str) -> Result:
    plan = inlay(table, "--dry-run")
    if "skipRatio" not in plan:
        raise AirflowFailException(f"No plan for {table}. Give it columns or a workload, and time.")
    return plan


@task(multiple_outputs=False)
def optimize(table: str, plan: Result) -> Result:
    threshold = get_current_context()["params"]["min_gain"]
    if plan["files"]["rewritten"] == 0 or gain(plan) < threshold:
        raise AirflowSkipException(f"The gain is {gain(plan):.0%}; the threshold is {threshold:.0%}.")
    return inlay(table)


@dag(
    schedule="30 2 * * *",
    start_date=datetime(2025, 1, 1),
    catchup=False,
    max_active_runs=1,
    max_active_tasks=1,  # A run takes every core of its worker.
    params={"min_gain": 0.1},
    default_args={"retries": 3, "retry_delay": RETRY_SECONDS},
)
def inlay_nightly() -> None:
    for entry in yaml.load(OPTIONS.read_bytes(), yaml.BaseLoader)["tables"]:
        table = entry if isinstance(entry, str) else entry["table"]
        name = re.sub(r"\W+", "_", table).strip("_")
        plan = dry_run.override(task_id=f"plan_{name}")(table)
        optimize.override(task_id=f"optimize_{name}")(table, plan)


inlay_nightly()
