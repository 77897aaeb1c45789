"""Writes every text that a benchmark scores to one file, for the rebuild's `--hold-out`."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.finding import scan_annotated
from benchmarks.running_text import read_passages
from idiomspark.corpus import read_documents

_LABELLED_SETS = ("vnc_tokens", "semeval_known", "semeval_unseen", "dice_dev")


def scored_texts(data: Path, corpora: Sequence[str]) -> Iterator[str]:
    files = [str(data / "labelled" / f"{name}.jsonl") for name in _LABELLED_SETS]
    files += scan_annotated(data / "finding", corpora).texts
    yield from (document.text.decode() for document in read_documents(files, strict=True))
    yield from (passage.text for passage in read_passages(corpora))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.hold_out", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds labelled/ and finding/")
    parser.add_argument("--corpora", nargs="+", required=True, help="as for the rebuild")
    parser.add_argument("--output", type=Path, required=True, help="a JSONL file")
    arguments = parser.parse_args()
    lines = [json.dumps({"text": text}) for text in scored_texts(arguments.data, arguments.corpora)]
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    arguments.output.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
