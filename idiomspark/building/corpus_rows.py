"""Uses in real corpora: those that the project has labelled, and the rest, for `large` to label.

`corpus_labels.tsv` holds no text. A row points to a use by its document, its idiom and a checksum
of its sentence's letters.
"""

import csv
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from idiomspark.building.training_data import CORPUS, Row, split_of
from idiomspark.corpus import read_documents
from idiomspark.labels.sentences import sentence_key
from idiomspark.lexicon.entries import Lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import blocks, scan
from idiomspark.records import IDIOMATIC, Use
from idiomspark.storage.builtin import data_path

_log = logging.getLogger(__name__)


class Pointer(NamedTuple):
    doc_id: str
    idiom: str
    checksum: str


class Hit(NamedTuple):
    pointer: Pointer
    use: Use
    split: str


def corpus_hits(paths: Sequence[str], lexicon: Lexicon) -> list[Hit]:
    """The first use of an idiom in each distinct sentence."""
    matcher, hits = Matcher(lexicon), []
    for block in blocks(read_documents(paths) if paths else ()):
        for found in scan(block, matcher).occurrences:
            checksum = f"{crc32(sentence_key(found.sentence).encode()):08x}"
            pointer = Pointer(found.document.doc_id, found.use.idiom, checksum)
            hits.append(Hit(pointer, found.use, split_of(found.sentence)))
    distinct: dict[tuple[str, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: hit.pointer):
        distinct.setdefault((hit.pointer.idiom, hit.pointer.checksum), hit)
    return list(distinct.values())


def labelled_rows(hits: Sequence[Hit]) -> list[Row]:
    by_pointer = {hit.pointer: hit for hit in hits}
    with data_path("corpus_labels.tsv").open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    rows = []
    for cells in labels:
        if hit := by_pointer.get(Pointer(*(cells[field] for field in Pointer._fields))):
            sense = int(cells["sense"]) if cells["sense"] else None
            rows.append(Row(hit.use, cells["label"] == IDIOMATIC, CORPUS, hit.split, sense))
    _log.info("the corpora hold %d of the %d labelled uses", len(rows), len(labels))
    return rows


def sample(hits: Iterable[Hit], most: int) -> list[Hit]:
    """At most so many of each idiom, at random, and a document's second only after all firsts."""
    groups: dict[str, list[tuple[int, Hit]]] = defaultdict(list)
    turns: Counter[tuple[str, str]] = Counter()
    for hit in sorted(hits, key=lambda hit: hit.pointer.checksum):
        turns[hit.use.idiom, hit.pointer.doc_id] += 1
        groups[hit.use.idiom].append((turns[hit.use.idiom, hit.pointer.doc_id], hit))
    return [
        hit for own in groups.values() for _, hit in sorted(own, key=lambda pair: pair[0])[:most]
    ]
