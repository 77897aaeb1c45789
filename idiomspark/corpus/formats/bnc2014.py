"""The Spoken BNC2014, untagged or tagged. Each turn is a paragraph, with its number as id."""

import re

from idiomspark.corpus.formats import vertical
from idiomspark.corpus.parsing import markup
from idiomspark.corpus.parsing.entities import decode_entities
from idiomspark.corpus.parsing.markup import Dialect, MarkupError
from idiomspark.corpus.parsing.stretches import single_spaced
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.corpus.tables.lookup import Catalogue
from idiomspark.records import OMISSION, Document, Reject
from idiomspark.storage import limits
from idiomspark.storage.streams import Stream

_ROLES = {
    b"u": markup.TURN,
    b"anon": markup.OMITS,
    b"unclear": markup.OMITS_IF_EMPTY,  # otherwise it holds the transcriber's guess
    **dict.fromkeys(b"pause vocal shift event".split(), markup.SPACE),
}
_PLACEHOLDER = re.compile(rb"--(?:UNCLEARWORD|ANON\w*)")
_ROOT = re.compile(rb"<text\b[^<>]*>")
_TURN_OR_HEADER = re.compile(rb"<u\s[^<>]*\bwho\s*=|<rec_")
_HEADER_FIELD = re.compile(rb"<(\w+)>([^<]*)</\1>")
_YEAR = re.compile(rb"<rec_(?:year|date)>\s*(\d{4})")


def _finish(text: bytes) -> bytes:
    text = single_spaced(_PLACEHOLDER.sub(OMISSION, decode_entities(text)))
    return text.replace(b" " + OMISSION, OMISSION).replace(OMISSION + b" ", OMISSION)


_DIALECT = Dialect(_ROLES, True, _finish)


def sniff(head: Head) -> Shape | None:
    root = head.root
    text_id = root and root["name"] == b"text" and markup.attribute(root["attributes"], b"id")
    if not text_id or not _TURN_OR_HEADER.search(head.data) or vertical.sniff(head):
        return None
    variant = "tagged" if re.search(rb"<w\s", head.data) else "untagged"
    return Shape("bnc2014", variant, grid=None, text_id=text_id)


def read(stream: Stream, reading: Reading) -> Items:
    data = stream.read(limits.RECORD_BYTES + 1)
    try:
        if len(data) > limits.RECORD_BYTES:
            raise MarkupError(limits.record_reason())
        yield _document(data, reading)
    except MarkupError as error:
        if not stream.damage:
            yield Reject(reading.part.source, None, str(error))


def _document(data: bytes, reading: Reading) -> Document:
    markup.refuse_entities(data, _ROOT)
    data = markup.without_comments(data)
    if not (root := _ROOT.search(data)):
        raise MarkupError("not a corpus file: no <text> element")
    if (end := data.rfind(b"</text>")) < 0:
        raise MarkupError("truncated: the conversation ends before </text>")
    header_end = data.find(b"</header>", root.end())
    start = root.end() if header_end < 0 else header_end + len(b"</header>")
    body = b"<x/>" + data[start:end].replace(b"</w><w", b"</w> <w") + b"<"
    text, turn_ids = markup.extract(body, 0, len(body) - 1, _DIALECT, reading)
    doc_id = markup.attribute(root[0], b"id") or reading.stem
    facts = Catalogue(reading.tables, reading.part.source, "").facts(doc_id)
    stated = _YEAR.search(data, 0, start)
    year = int(stated[1]) if stated else facts.year
    fields = _HEADER_FIELD.findall(data[:start].partition(b"<speakerInfo")[0])
    header = {name.decode(): markup.text_of(value) for name, value in fields if value.strip()}
    metadata = {"mode": "spoken", **facts.metadata, **header}
    return reading.document(
        doc_id, 0, text, None, year or None, sentence_ids=turn_ids, metadata=metadata
    )


FORMAT = Format(sniff, read, lambda _: Shape("bnc2014", grid=None), has_side_tables=True)
