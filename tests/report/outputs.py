"""Invented outputs of the main job, written without Spark."""

import csv
import io
from hashlib import blake2b

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.cli import main
from idiomspark.pipeline.arrays import table_of
from idiomspark.pipeline.schema import DOCUMENTS, OCCURRENCES, REJECTS, TEXT_COLUMNS, DocumentRow
from idiomspark.storage.runfile import render_run

DOCUMENT_ROWS = [
    ("d1", "a.txt", "news", 1990, 1000),
    ("d1", "b.txt", "news", 1991, 3000),  # the same id in another file
    ("d2", "b.txt", "Fiction", 1991, 4000),
    ("d3", "b.txt", None, None, 1500),
    ("d4", "b.txt", "law", 2005, 500),  # holds no idiom
]
DEFINITIONS = {"hit the roof": "to become very angry", "spill the beans": "to tell a secret"}


def use(marked, idiom="hit the roof", score=0.9, document=0, **columns):
    """A row whose match stands between { and }."""
    left, rest = marked.split("{", 1)
    match, right = rest.split("}", 1)
    similar = [{"idiom": "blow your top", "score": 0.8}] if idiom == "hit the roof" else []
    return {
        **dict(zip(DOCUMENTS.names[:4], DOCUMENT_ROWS[document], strict=False)),
        "idiom": idiom,
        "match_text": match,
        "sentence": left + match + right,
        "context": left + match + right,
        "match_start": len(left),
        "match_end": len(left + match),
        "label": "idiomatic" if score >= 0.5 else "literal",
        "score": score,
        "definition": DEFINITIONS.get(idiom),
        "paraphrases": similar if score >= 0.5 else [],
        **columns,
    }


USES = [
    use("Then Dad {hit the roof} about the bill.", score=0.95),
    use("A zealous aunt {hits the roof}, Carl says.", score=0.8),
    use("The ball {hit the roof} and rolled off.", score=0.1, document=1),
    use("First.\nHer boss {hit the roof} daily.\nLast.", score=0.55, document=2),
    use("Who {spilled the beans}? Eve.", "spill the beans", 0.7, document=2),
    use("The cook {spilt the beans} by the stove.", "spill the beans", 0.48, document=3),
]


REGISTER_DOCUMENTS = [
    ("t1", "c.xml", "S conv", 1991, 9000, {"country": "GB", "words": "9k"}),
    ("t2", "c.xml", "S conv", 1992, 6000, {"country": "GB"}),
    ("t3", "c.xml", "S meeting", 1992, 5000, {"country": "IE"}),
    ("n1", "c.xml", "W newsp: sports", 2001, 20_000, {"country": "IE"}),
    ("n2", "c.xml", "W newsp: arts", 2002, 8000, {"country": "GB"}),
    ("a1", "c.xml", "W ac:medicine", 2002, 12_000, {}),
]
# The idiomatic uses in each of those documents.
REGISTER_COUNTS = {
    "hit the roof": [9, 7, 6, 2, 0, 0],
    "spill the beans": [0, 14, 0, 1, 0, 0],
    "break the ice": [1, 0, 1, 2, 1, 1],
    "bear fruit": [0, 0, 0, 3, 4, 6],
}
ANGER = {"sense": 1, "meaning": "to become very angry", "sentiment": "negative"}
RISE = {"sense": 2, "meaning": "to rise sharply", "sentiment": "neutral"}


def use_in(document, marked, idiom="hit the roof", score=0.9, **columns):
    """As `use`, in one of `REGISTER_DOCUMENTS`."""
    place = dict(zip(DOCUMENTS.names, REGISTER_DOCUMENTS[document], strict=True))
    return use(marked, idiom, score) | place | {"variation": "canonical"} | columns


REGISTER_USES = [
    *(
        use_in(document, f"In case {document}{number} they {{{idiom}}} again.", idiom)
        | ((RISE if number else ANGER) if idiom == "hit the roof" else {})
        for idiom, counts in REGISTER_COUNTS.items()
        for document, count in enumerate(counts)
        for number in range(count)
    ),
    use_in(3, "The {roof was hit} by hail.", score=0.1, variation="inflected,passive"),
]


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def write_output(folder, uses=USES, documents=DOCUMENT_ROWS, rejects=(), text=True, **run):
    ids = (blake2b(b"%d" % number, digest_size=12).hexdigest() for number in range(len(uses)))
    rows = [
        {"occurrence_id": id_, "paragraph": 0} | row for id_, row in zip(ids, uses, strict=True)
    ]
    table = pa.Table.from_pylist(rows, OCCURRENCES).drop_columns([] if text else list(TEXT_COLUMNS))
    files = {
        "occurrences/part-0.parquet": table.slice(0, len(rows) // 2),
        "occurrences/part-1.parquet": table.slice(len(rows) // 2),
        "documents/part-0.parquet": table_of([DocumentRow(*row) for row in documents], DOCUMENTS),
        "rejects/part-0.parquet": table_of(list(rejects), REJECTS),
    }
    for name, part in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            pq.write_table(part, file)
    run = {"settings": {"no_text": not text}, "method": "fast"} | run
    (folder / "run.json").write_bytes(render_run("classify_corpus", run, list(files)))
    return folder


def call(*arguments):
    return main(list(map(str, arguments)))


def sheet(text, delimiter=","):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline=""), delimiter=delimiter))
