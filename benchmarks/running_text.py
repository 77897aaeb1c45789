"""How many of the idioms in running text get an idiomatic row, and how many such rows are right.

`marked/` points into BNC Baby, the Spoken BNC2014 and the NOW sample. Its marks are
model-labelled, without sight of the lexicon: an `idiom` is one that an idioms dictionary would
list, and a `phrase` is a looser fixed phrase, on which a row is neither sought nor wrong.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from idiomspark.corpus import read_documents
from idiomspark.errors import IdiomsparkError
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import scan
from idiomspark.pipeline.resources import load_resources
from idiomspark.records import Document, Use

MARKED = Path(__file__).parent / "marked"


class Mark(NamedTuple):
    words: range  # of its passage, as white space parts them
    kind: str
    form: str


class Passage(NamedTuple):
    number: int
    split: str
    register: str
    text: str
    marks: list[Mark]


class Hit(NamedTuple):
    words: range
    use: Use
    idiomatic: bool

    def meets(self, mark: Mark) -> bool:
        return not set(self.words).isdisjoint(mark.words)


def _table(name: str) -> list[dict[str, str]]:
    with (MARKED / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_passages(corpora: Sequence[str]) -> Iterator[Passage]:
    pointers, marks = _table("passages.tsv"), _table("marks.tsv")
    wanted = {row["doc_id"] for row in pointers}
    texts = {d.doc_id: d.text.decode() for d in read_documents(corpora) if d.doc_id in wanted}
    for row in pointers:
        paragraphs = [line for line in texts.get(row["doc_id"], "").split("\n") if line.strip()]
        text = "\n".join(paragraphs[int(row["first_paragraph"]) :][: int(row["paragraphs"])])
        if f"{crc32(' '.join(text.split()).encode()):08x}" != row["checksum"]:
            raise IdiomsparkError(f"the corpora lack the text {row['doc_id']} as it was marked")
        own = [
            Mark(range(int(mark["first_word"]), int(mark["end_word"])), mark["kind"], mark["form"])
            for mark in marks
            if mark["passage"] == row["passage"]
        ]
        yield Passage(int(row["passage"]), row["split"], row["register"], text, own)


def hits_in(passages: Sequence[Passage], method: str, model: str | None) -> list[list[Hit]]:
    resources = load_resources(model=model, method=method)
    matcher, found = Matcher(resources.lexicon), []
    for passage in passages:
        data, hits = passage.text.encode(), []
        occurrences = scan([Document("", "", 0, data)], matcher).occurrences
        decided = resources.annotator.model.decide([o.use for o in occurrences], method)
        for occurrence, idiomatic in zip(occurrences, decided.idiomatic, strict=True):
            use = occurrence.use
            first = len(f"{data[: occurrence.offset].decode()}.".split()) - 1
            words = range(first, first + len(use.text[use.start : use.end].split()))
            hits.append(Hit(words, use, bool(idiomatic)))
        found.append(hits)
    return found


def count(passage: Passage, hits: Sequence[Hit]) -> Counter[str]:
    idioms = [mark for mark in passage.marks if mark.kind == "idiom"]
    rows = [hit for hit in hits if hit.idiomatic]
    return Counter(
        words=len(passage.text.split()),
        idioms=len(idioms),
        matched=sum(any(hit.meets(mark) for hit in hits) for mark in idioms),
        found=sum(any(row.meets(mark) for row in rows) for mark in idioms),
        rows=len(rows),
        right=sum(any(map(row.meets, passage.marks)) for row in rows),
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.running_text", description=__doc__)
    parser.add_argument("--corpora", nargs="+", required=True, help="the three corpora")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--method", nargs="+", default=["fast"])
    parser.add_argument("--model", help="a model folder; by default the built-in one")
    arguments = parser.parse_args()
    passages = [p for p in read_passages(arguments.corpora) if p.split == arguments.split]
    for method in arguments.method:
        totals: dict[str, Counter[str]] = {}
        found = hits_in(passages, method, arguments.model)
        for passage, hits in zip(passages, found, strict=True):
            for group in ("all", passage.register):
                totals.setdefault(group, Counter()).update(count(passage, hits))
        for group, n in totals.items():
            print(
                f"{method}, {group}: {n['words']:,} words; of {n['idioms']} idioms, "
                f"{n['matched'] / n['idioms']:.3f} matched and {n['found'] / n['idioms']:.3f} "
                f"found; of {n['rows']} idiomatic rows, {n['right'] / n['rows']:.3f} right"
            )


if __name__ == "__main__":
    main()
