"""How many uses the matcher finds, and how many of its hits are real."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.finding import key_of, scan_annotated
from idiomspark.corpus import text_document
from idiomspark.labels.files import Labelled, read_labels
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import blocks, scan


def print_recall(title: str, rows: list[Labelled], matcher: Matcher) -> None:
    """A use is found if a scan of its bare sentence, with the whole lexicon, names its idiom."""
    documents = [text_document(row.example.use.text, str(n)) for n, row in enumerate(rows)]
    hits = (hit for block in blocks(documents) for hit in scan(block, matcher).occurrences)
    named = {(int(hit.document.doc_id), hit.use.idiom) for hit in hits}
    total: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for number, row in enumerate(rows):
        kinds = list(filter(None, ["all", row.cells.get("variant")]))
        total.update(kinds)
        found.update(kinds if (number, row.example.use.idiom) in named else [])
    print(f"\n| {title} | uses | found |\n|---|---|---|")
    for kind, count in total.most_common():
        print(f"| {kind} | {count:,} | {found[kind] / count:.2%} |")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.matching", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds labelled/ and finding/")
    parser.add_argument("--bnc", nargs="+", default=[], help="folders of BNC XML, for finding/")
    arguments = parser.parse_args()
    lexicon = load_lexicon()
    matcher = Matcher(lexicon)
    magpie, vnc = (
        read_labels([arguments.data / f"labelled/{name}.jsonl"], lexicon).rows
        for name in ("magpie", "vnc_tokens")
    )
    idiomatic = [row for row in magpie if row.example.idiomatic]
    print_recall("MAGPIE, idiomatic", idiomatic, matcher)
    others = {
        "MAGPIE, idiomatic, test rows": [r for r in idiomatic if r.cells["split"] == "test"],
        "MAGPIE, literal": [row for row in magpie if not row.example.idiomatic],
        "VNC-Tokens, idiomatic": [row for row in vnc if row.example.idiomatic],
        "VNC-Tokens, literal": [row for row in vnc if not row.example.idiomatic],
    }
    for title, rows in others.items():
        print_recall(title, [row._replace(cells={}) for row in rows], matcher)
    if arguments.bnc:
        texts, hits, real, meant = scan_annotated(arguments.data / "finding", arguments.bnc)
        keys = [key_of(hit) for hit in hits]
        recall = len(meant.intersection(keys)) / len(meant)
        precision = sum(key in real for key in keys) / len(keys)
        print(f"\nPIE corpus, {len(texts)} texts:")
        print(f"  {recall:.1%} of {len(meant)} idiomatic uses found")
        print(f"  {precision:.1%} of {len(keys)} hits are real")


if __name__ == "__main__":
    main()
