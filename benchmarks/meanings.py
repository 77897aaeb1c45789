"""How many idiomatic rows have a paraphrase, and how `suggest` and `sentiment` agree with people.

`--data` holds `pairs.jsonl`, the idiomatic sentences and plain rewrites of Zhou, Gong and Bhat
(2021), and `sentiment.jsonl`, the majority labels of SLIDE. Whether a paraphrase fits takes a
judge: `--sheet` writes rows for one.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import idiomspark
from benchmarks.corpora import source_texts
from idiomspark.lexicon.files import load_lexicon
from idiomspark.pipeline.dictionary import SUGGEST_METHODS
from idiomspark.records import IDIOMATIC

_JUDGED_ROWS = 300
_JUDGED_COLUMNS = ("idiom", "sentence", "match_text", "sense", "meaning", "paraphrases")


def _records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _sample(items: list, size: int | None) -> list:
    return random.Random(0).sample(items, min(size or len(items), len(items)))


def coverage(corpora: Sequence[str], texts: int | None, sheet: Path | None) -> str:
    chosen = _sample([text for text, _ in source_texts(corpora)], texts)
    rows = [dict(row) for row in idiomspark.classify(chosen) if row["label"] == IDIOMATIC]
    if sheet:
        judged = ({name: r[name] for name in _JUDGED_COLUMNS} for r in _sample(rows, _JUDGED_ROWS))
        sheet.write_text("".join(json.dumps(row) + "\n" for row in judged), "utf-8")
    share = sum(bool(row["paraphrases"]) for row in rows) / len(rows)
    return f"paraphrases: {share:.3f} of {len(rows):,} idiomatic rows have one"


def suggestions(pairs: Path, method: str, queries: int | None) -> str:
    lexicon = load_lexicon()
    known = [
        (pair["plain"][pair["plain_start"] : pair["plain_end"]], entry.idiom)
        for pair in _records(pairs)
        if (entry := lexicon.find(pair["idiom"]))
    ]
    asked, first, listed = _sample(known, queries), 0, 0
    for stretch, idiom in asked:
        found = [suggestion["idiom"] for suggestion in idiomspark.suggest(stretch, method=method)]
        first += idiom in found[:1]
        listed += idiom in found
    return (
        f"suggest, {method}: of {len(asked):,} stretches (among {len(known):,}), the idiom is "
        f"first for {first / len(asked):.3f} and in the top ten for {listed / len(asked):.3f}"
    )


def sentiment(labels: Path) -> str:
    """By each idiom's commonest sense."""
    lexicon = load_lexicon()
    counts = Counter(
        (record["sentiment"], entry.senses[0].sentiment)
        for record in _records(labels)
        if record["sentiment"] in ("positive", "negative")
        if (entry := lexicon.find(record["idiom"]))
    )
    same = counts["positive", "positive"] + counts["negative", "negative"]
    opposite = counts["positive", "negative"] + counts["negative", "positive"]
    return (
        f"sentiment: of {counts.total():,} idioms, {same / counts.total():.3f} agree and "
        f"{opposite / counts.total():.3f} are opposite"
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.meanings", description=__doc__)
    add = parser.add_argument
    add("--corpora", nargs="+", help="real text, for the share of rows with a paraphrase")
    add("--texts", type=int, help="how many passages of about 800 words to draw (default: all)")
    add("--sheet", type=Path, help=f"a JSONL file for {_JUDGED_ROWS} of the idiomatic rows")
    add("--data", type=Path, help="holds pairs.jsonl and sentiment.jsonl")
    add("--queries", type=int, help="how many plain stretches to draw (default: all)")
    add("--method", nargs="*", choices=SUGGEST_METHODS, default=SUGGEST_METHODS)
    arguments = parser.parse_args()
    if not arguments.corpora and not arguments.data:
        parser.error("give --corpora, --data or both")
    if arguments.corpora:
        print(coverage(arguments.corpora, arguments.texts, arguments.sheet))
    if arguments.data:
        print(sentiment(arguments.data / "sentiment.jsonl"))
        for method in arguments.method:
            print(suggestions(arguments.data / "pairs.jsonl", method, arguments.queries))


if __name__ == "__main__":
    main()
