"""Turns texts that are held in memory into rows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from idiomspark.corpus import text_document
from idiomspark.matching.on_demand import OnDemandMatcher
from idiomspark.pipeline.annotation import Annotator
from idiomspark.pipeline.glossary import Paraphrase
from idiomspark.pipeline.resources import file_stamps, load_resources
from idiomspark.pipeline.scanning import find_hits
from idiomspark.records import Document

if TYPE_CHECKING:
    import pyarrow as pa

# The output's other columns tell where in a corpus a use stands.
_CORPUS_COLUMNS = ["occurrence_id", "doc_id", "source", "genre", "year", "sentence_id", "metadata"]


class Row(TypedDict):
    """One use of an idiom. `text_index` says in which text; the rest is as in `occurrences/`."""

    text_index: int
    paragraph: int
    idiom: str
    match_text: str
    variation: str
    sentence: str
    context: str
    match_start: int
    match_end: int
    label: str
    score: float
    method: str
    p_idf_score: float | None
    covar_score: float | None
    definition: str | None
    paraphrases: list[Paraphrase]
    sense: int | None
    meaning: str | None
    sentiment: str | None
    plain: str | None
    doc_start: int
    doc_end: int


class Engine(NamedTuple):
    """All that turns texts into rows. It can be broadcast."""

    matcher: OnDemandMatcher
    annotator: Annotator

    def tables(self, texts: Iterable[str | bytes | None]) -> Iterator[tuple[list[int], "pa.Table"]]:
        """Batches of rows in text order, each with the numbers of its rows' texts."""
        documents = (text_document(text, str(n)) for n, text in enumerate(texts) if text)
        for numbers, table in self.document_tables(documents):
            yield numbers, table.drop_columns(_CORPUS_COLUMNS)

    def document_tables(
        self, documents: Iterable[Document]
    ) -> Iterator[tuple[list[int], "pa.Table"]]:
        """The same with all of the output's columns, for documents whose ids are their numbers."""
        for hits in find_hits(documents, self.matcher):
            numbers = [int(hits.documents[number].doc_id) for number in hits.document.tolist()]
            yield numbers, self.annotator.table(hits)


def load_engine(
    lexicon: str | Path | None = None,
    model: str | Path | None = None,
    method: str | None = None,
    paraphrases: str | Path | None = None,
    encoder: str | None = None,
    idioms: Sequence[str] = (),
    kind: str | None = None,
    add_lexicon: str | Path | Sequence[str | Path] = (),
) -> Engine:
    """Kept for the next call, until one of its files changes."""
    added = (add_lexicon,) if isinstance(add_lexicon, str | Path) else tuple(add_lexicon)
    stamps = file_stamps(lexicon, model, paraphrases, *added)
    names = (idioms,) if isinstance(idioms, str) else tuple(idioms)
    return _engine(stamps, lexicon, model, method, paraphrases, encoder, names, kind, added)


@lru_cache(maxsize=4)
def _engine(stamps: tuple, *choices: object) -> Engine:
    resources = load_resources(*choices)  # type: ignore[arg-type]
    return Engine(OnDemandMatcher(resources.lexicon), resources.annotator)
