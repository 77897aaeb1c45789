"""What a task of the discovery job does with its splits, in each of the two passes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from idiomspark.corpus import ReadOptions, Split, read_split
from idiomspark.corpus.summary import words_key
from idiomspark.discovery.block import TaggedBlock
from idiomspark.discovery.counting import bucket_of, dealt, records_of
from idiomspark.discovery.pairs import find_pairs
from idiomspark.discovery.sampling import SAMPLED, sampled_uses
from idiomspark.discovery.words import Words
from idiomspark.matching.hits import blocks
from idiomspark.pipeline.arrays import array_of, table_of
from idiomspark.pipeline.parts import Receipt
from idiomspark.pipeline.scanning import in_short_pieces
from idiomspark.records import Document, Reject
from idiomspark.text.vocabulary import KeyIndex

BUCKET = pa.field("bucket", pa.int32())
DEALT_RECORDS = pa.schema([BUCKET, ("records", pa.binary())])
DEALT_USES = SAMPLED.append(BUCKET)
_HELD_RECORDS = 1 << 20


@dataclass(frozen=True)
class PairReader:
    words: Words
    options: ReadOptions
    tables: Any  # the corpus's sources tables and word lists

    def records(
        self, splits: Sequence[Split], buckets: int, receipt: Receipt
    ) -> Iterator[pa.Table]:
        """Every use of a pair, as DEALT_RECORDS. `receipt` is told what was read."""
        held: list[np.ndarray] = []
        for block in self._blocks(splits, receipt):
            for document, count in zip(block.documents, block.word_counts(), strict=True):
                receipt.counts[words_key(document.format)] += count
                receipt.counts["words"] += count
            held.append(records_of(block, find_pairs(block)))
            if sum(map(len, held)) >= _HELD_RECORDS:
                yield table_of([*dealt(np.concatenate(held), buckets)], DEALT_RECORDS)
                held = []
        if held:
            yield table_of([*dealt(np.concatenate(held), buckets)], DEALT_RECORDS)

    def uses(self, splits: Sequence[Split], buckets: int, wanted: KeyIndex) -> Iterator[pa.Table]:
        """The uses whose keys are `wanted`, as DEALT_USES."""
        for block in self._blocks(splits, Receipt()):
            if uses := list(sampled_uses(block, wanted)):
                numbers = bucket_of(np.array([use.pair for use in uses]), buckets)
                yield table_of(uses, SAMPLED).append_column(BUCKET, array_of(numbers, BUCKET.type))

    def _blocks(self, splits: Sequence[Split], receipt: Receipt) -> Iterator[TaggedBlock]:
        items = (
            item
            for split in splits
            for item in read_split(split, self.tables, self.options, receipt.counts)
        )
        for documents in blocks(in_short_pieces(_documents(items, receipt))):
            yield TaggedBlock(documents, self.words)


def _documents(items: Iterable[Document | Reject], receipt: Receipt) -> Iterator[Document]:
    for item in items:
        if isinstance(item, Reject):
            receipt.counts["rejects"] += 1
            receipt.count_rejects([item])
        else:
            is_first = not item.piece or item.piece.start == 0
            receipt.counts["documents"] += is_first
            yield item
