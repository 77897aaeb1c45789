"""How many idiomatic uses get a plain sentence, and how like a person's rewrite it is.

The pairs are those of Zhou, Gong and Bhat (2021), as JSONL: `text` with the idiom at `start:end`,
and `plain` with the words that took its place at `plain_start:plain_end`.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from idiomspark import Row, classify
from idiomspark.records import IDIOMATIC
from idiomspark.text.english.morphology import lemma_of
from idiomspark.text.english.wordclasses import is_content

Pair = dict[str, Any]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def new_lemmas(rewrite: str, original: str) -> set[str]:
    """The content words that a rewrite brings in."""
    added = Counter(words_of(rewrite)) - Counter(words_of(original))
    return {lemma_of(word) for word in added if is_content(word)}


def count(pair: Pair, rows: list[Row]) -> Counter[str]:
    rows = [r for r in rows if r["doc_start"] < pair["end"] and pair["start"] < r["doc_end"]]
    counts = Counter(uses=1, matched=int(bool(rows)))
    counts["idiomatic"] = any(row["label"] == IDIOMATIC for row in rows)
    for row in [row for row in rows if row["plain"]][:1]:
        plain = row["plain"] or ""
        ours = new_lemmas(plain, row["sentence"])
        theirs = new_lemmas(pair["plain"], pair["text"])
        counts["rewritten"] = 1
        counts["same"] = " ".join(words_of(plain)) in " ".join(words_of(pair["plain"]))
        counts["alike"] = counts["same"] or not ours.isdisjoint(theirs)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.plain", description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--method")
    parser.add_argument("--model", help="a model folder; by default the built-in one")
    arguments = parser.parse_args()
    pairs = [json.loads(line) for line in arguments.pairs.read_text("utf-8").splitlines()]
    texts = [pair["text"] for pair in pairs]
    rows: list[list[Row]] = [[] for _ in pairs]
    for row in classify(texts, model=arguments.model, method=arguments.method):
        rows[row["text_index"]].append(row)
    n = sum(map(count, pairs, rows), Counter[str]())
    for title, part, whole in (
        ("uses that are matched", "matched", "uses"),
        ("uses that get an idiomatic row", "idiomatic", "uses"),
        ("of those, rewritten", "rewritten", "idiomatic"),
        ("of those, word for word as the person did", "same", "rewritten"),
        ("the same, or with a new content word in common", "alike", "rewritten"),
    ):
        print(f"{title}: {n[part] / n[whole]:.3f} ({n[part]:,} of {n[whole]:,})")


if __name__ == "__main__":
    main()
