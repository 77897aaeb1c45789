"""The plan of a run and its tasks' receipts, kept in the staging area for `--resume`."""

import json
import uuid
from collections import Counter
from dataclasses import dataclass
from typing import Any

from idiomspark.errors import UsageError
from idiomspark.pipeline.parts import Receipt
from idiomspark.storage.destination import WORK, Destination
from idiomspark.storage.stores import Store

_PLAN = f"{WORK}/plan.json"


@dataclass(frozen=True)
class Ledger:
    token: str  # in every file's name, which keeps one run's files apart from another's
    bounds: list[int]  # task i has the units `bounds[i]:bounds[i + 1]`

    @classmethod
    def start(cls, destination: Destination, key: dict[str, Any], bounds: list[int]) -> "Ledger":
        destination.reset()
        ledger = cls(uuid.uuid4().hex[:8], bounds)
        destination.staging.write(_PLAN, json.dumps({"key": key, **vars(ledger)}).encode())
        return ledger

    @classmethod
    def resume(cls, staging: Store, key: dict[str, Any]) -> "Ledger | None":
        """The interrupted run's ledger, or None if there was no such run."""
        data = staging.read(_PLAN)
        if data is None:
            return None
        plan = json.loads(data)
        if changed := [name for name in key if plan["key"].get(name) != key[name]]:
            raise UsageError(
                f"cannot resume the run in {staging.location}: its {' and '.join(changed)} "
                "changed since. Restore what changed, or leave out --resume to start again"
            )
        return cls(plan["token"], plan["bounds"])

    def stem(self, task: int) -> str:
        return f"{self.token}-{task:05}"

    def receipt_name(self, task: int) -> str:
        return f"{WORK}/{self.stem(task)}.json"

    def finished(self, destination: Destination) -> dict[int, Receipt]:
        """The receipts of the tasks whose files are all still there."""
        staged = set(destination.staging.names())
        present = staged.union(destination.store.names())
        receipts = {}
        for task in range(len(self.bounds) - 1):
            if self.receipt_name(task) in staged:
                stored = json.loads(destination.staging.read(self.receipt_name(task)) or b"")
                receipt = Receipt(**stored | {"counts": Counter(stored["counts"])})
                if present.issuperset(receipt.files):
                    receipts[task] = receipt
        return receipts
