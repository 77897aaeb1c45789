"""The plan of a run and its tasks' receipts, kept in the staging area for `--resume`."""

import json
import uuid
from dataclasses import dataclass
from typing import Any

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.pipeline.parts import Receipt
from idiomspark.pipeline.schema import TABLES
from idiomspark.storage.destination import PLAN, SHARED_STORAGE, WORK, Destination
from idiomspark.storage.stores import Store


def differences(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    """The keys of `second` whose values differ, once both are as JSON would give them back."""
    return [
        name for name, value in json.loads(json.dumps(second)).items() if first.get(name) != value
    ]


@dataclass(frozen=True)
class Ledger:
    token: str  # in every file's name, which keeps one run's files apart from another's
    bounds: list[int]  # task i has the units `bounds[i]:bounds[i + 1]`

    @classmethod
    def start(cls, destination: Destination, key: dict[str, Any], bounds: list[int]) -> "Ledger":
        destination.reset()
        ledger = cls(uuid.uuid4().hex[:8], bounds)
        for table in TABLES:
            destination.staging.make_folder(table)
        destination.staging.write(PLAN, json.dumps({"key": key, **vars(ledger)}).encode())
        return ledger

    @classmethod
    def resume(cls, staging: Store, key: dict[str, Any]) -> "Ledger | None":
        """The interrupted run's ledger, or None if there was no such run."""
        data = staging.read(PLAN)
        if data is None:
            return None
        plan = json.loads(data)
        if changed := differences(plan["key"], key):
            raise UsageError(
                f"cannot resume the run in {staging.location}: its {' and '.join(changed)} "
                "changed since. Restore what changed, or leave out --resume to start again"
            )
        return cls(plan["token"], plan["bounds"])

    def attempt_stem(self, task: int) -> str:
        """Each attempt at a task has its own files. Only those on one receipt are published."""
        return f"{self.token}-{task:05}-{uuid.uuid4().hex[:6]}"

    def receipt_name(self, task: int) -> str:
        return f"{WORK}/{self.token}-{task:05}.json"

    def put(self, staging: Store, name: str, data: bytes) -> None:
        """How a task writes. An attempt that outlives its run leaves nothing behind: it makes no
        folder, and takes its file back, since the driver removes the plan before all else."""
        try:
            staging.write(name, data, make_folder=False)
        except FileNotFoundError:
            raise IdiomsparkError(f"a task finds no {staging.location}. {SHARED_STORAGE}") from None
        if not staging.has(PLAN):
            staging.remove(name)
            raise IdiomsparkError(f"the run in {staging.location} has ended")

    def finished(self, staging: Store) -> dict[int, Receipt]:
        """The receipts of the tasks whose files are all there. Any other file is removed."""
        staged = set(staging.names())
        receipts = {}
        for task in range(len(self.bounds) - 1):
            if self.receipt_name(task) in staged:
                receipt = Receipt.from_json(staging.read(self.receipt_name(task)) or b"")
                if staged.issuperset(receipt.files):
                    receipts[task] = receipt
        for name in staged.difference(*(receipt.files for receipt in receipts.values())):
            if not name.startswith(f"{WORK}/"):
                staging.remove(name)
        return receipts
