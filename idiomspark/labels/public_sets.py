"""MAGPIE's JSONL and the VNC split files as published, rewritten as rows of a labels file."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from idiomspark.labels.loose_spans import loose_span
from idiomspark.storage.tables import Row, refuse

_MAGPIE_UNDECIDED = ("f", "o")  # a false extraction; neither sense


def from_magpie(rows: Sequence[Row], source: str) -> list[Row]:
    """Where `context` is a list of sentences, `offsets` point into the middle one."""
    rewritten, faults = [], []
    for row in rows:
        is_magpie = isinstance(row.cells.get("text"), list)
        try:
            rewritten.append(Row(row.line, _joined(row.cells)) if is_magpie else row)
        except (TypeError, ValueError, IndexError):
            faults.append(
                (row.line, "needs a list of sentences, and `offsets` as [start, end] pairs")
            )
    refuse(source, "has rows that cannot be used", faults)
    return rewritten


def _joined(cells: dict[str, Any]) -> dict[str, Any]:
    sentences = cells["text"]
    middle = len(sentences) // 2
    joined = cells | {"text": " ".join(sentences)}
    if offsets := cells.get("offsets"):
        shift = sum(len(sentence) + 1 for sentence in sentences[:middle])
        start = min(start for start, _ in offsets)
        end = min(max(end for _, end in offsets), len(sentences[middle]))
        joined |= {"start": shift + start, "end": shift + end}
    if cells.get("label") in _MAGPIE_UNDECIDED:
        joined["label"] = "?"
    return joined


def is_vnc_splits(rows: Sequence[Row]) -> bool:
    return bool(rows) and {"filename", "pattnum"} <= rows[0].cells.keys()


class VncSplits:
    """The Train and Test files list each sentence once for each of ten splits, `fileName`.

    A sentence becomes one row. Its `splits` cell gives its side in each of them, and `split`
    its side in the first.
    """

    def __init__(self) -> None:
        self._rows: dict[tuple, Row] = {}
        self._seen: Counter[tuple] = Counter()

    def new_rows(self, rows: Sequence[Row], source: str) -> list[Row]:
        name = Path(source).stem.lower()
        side = "train" if name.rfind("train") > name.rfind("test") else "test"
        known = len(self._rows)
        for line, cells in rows:
            repeat = str(cells.get("filename", ""))
            idiom, text, label = (str(cells.get(name, "")) for name in ("idiom", "text", "label"))
            use = idiom, text, label
            self._seen[use, repeat] += 1  # a sentence may hold two uses, or recur in the corpus
            key = use, self._seen[use, repeat]
            if key not in self._rows:
                span = dict(zip(("start", "end"), loose_span(idiom, text) or (), strict=False))
                self._rows[key] = Row(line, cells | span | {"splits": {}})
            merged = self._rows[key].cells
            merged["splits"][repeat] = side
            merged["split"] = merged["splits"][min(merged["splits"])]
        return list(self._rows.values())[known:]
