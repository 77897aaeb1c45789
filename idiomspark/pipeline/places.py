"""The columns of a row that say where its use stands and what it says."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from idiomspark.matching.hits import Hits
from idiomspark.matching.variation import describe
from idiomspark.pipeline.arrays import array_of, take
from idiomspark.pipeline.schema import PLACE

_OF_THE_DOCUMENT = ("doc_id", "source", "genre", "year", "metadata")


def places_of(hits: Hits) -> pa.Table:
    uses = hits.uses
    changes, variation = np.unique(hits.changes, return_inverse=True)
    spans = [span or (None, None) for span in hits.source_span]
    by_hit: dict[str, Sequence | np.ndarray] = {
        "occurrence_id": _identities(hits),
        "paragraph": hits.paragraph,
        "sentence_id": hits.sentence_id,
        "match_start": uses.start,
        "match_end": uses.end,
        "doc_start": [start for start, _ in spans],
        "doc_end": [end for _, end in spans],
    }
    columns = {name: array_of(values, PLACE.field(name).type) for name, values in by_hit.items()}
    for name in _OF_THE_DOCUMENT:
        values = [getattr(document, name) for document in hits.documents]
        columns[name] = take(array_of(values, PLACE.field(name).type), hits.document)
    columns |= {
        "idiom": take(array_of(uses.names, pa.string()), uses.idiom),
        "variation": take(array_of([*map(describe, changes.tolist())], pa.string()), variation),
        "match_text": hits.match_text.to_arrow(),
        "sentence": hits.sentence.texts.to_arrow(),
        "context": hits.context.to_arrow(),
    }
    return pa.Table.from_arrays([columns[name] for name in PLACE.names], schema=PLACE)


def _identities(hits: Hits) -> list[str]:
    """The same in every run over the same file, however it is split."""
    texts = [f"{document.source}\0{document.position}\0" for document in hits.documents]
    uses = hits.uses
    fields = (hits.document.tolist(), hits.offset.tolist(), (uses.end - uses.start).tolist())
    names = (
        f"{texts[document]}{offset}\0{length}{idiom}".encode(errors="replace")
        for document, offset, length, idiom in zip(*fields, uses.idioms, strict=True)
    )
    return [blake2b(name, digest_size=12).hexdigest() for name in names]
