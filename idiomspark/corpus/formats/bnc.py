"""The British National Corpus, in its XML edition and in the SGML of the earlier ones."""

import re
from collections.abc import Iterator
from contextlib import suppress

from idiomspark.corpus.formats import markup
from idiomspark.corpus.formats.blocks import read_blocks
from idiomspark.corpus.formats.entities import decode_entities, decode_sgml_entities
from idiomspark.corpus.formats.fields import label_of, year_of
from idiomspark.corpus.formats.markup import Dialect, MarkupError, attribute
from idiomspark.corpus.formats.stretches import single_spaced
from idiomspark.corpus.splits import Reading
from idiomspark.corpus.streams import Stream
from idiomspark.records import Document, Reject
from idiomspark.storage.decoding import to_utf8

_BLOCKS = (
    b"p u head item label l lg list quote sp speaker spkr stage note bibl caption poem salute"
    b" div div1 div2 div3 div4 wtext stext text body"
)
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), markup.BLOCK),
    b"bncdoc": markup.ROOT,
    b"s": markup.SENTENCE,
    b"gap": markup.OMITS,
    b"unclear": markup.OMITS,
    b"lb": markup.SPACE,
}
_BOUNDARY = re.compile(rb"</bnc[Dd]oc>")
_ROOT = re.compile(rb"<bncDoc\b[^<>]*>", re.IGNORECASE)
_XML_END = re.compile(rb"</bncDoc\s*>[\s\x1a\0]*$", re.IGNORECASE)
_SGML_END = re.compile(rb"</(?:bncDoc|s?text)\s*>[\s\x1a\0]*$", re.IGNORECASE)
_HEADER_END = re.compile(rb"</(?:teiHeader|header)\s*>", re.IGNORECASE)
_BODY = re.compile(rb"<[ws]?text[\s>]")
_CLASS_CODE = re.compile(rb"<classCode\b[^<>]*>([^<]*)", re.IGNORECASE)
_CREATED = re.compile(rb"""<creation\b[^<>]*\bdate\s*=\s*["']?(\d{4})""")
_DATE = re.compile(rb"<date\b[^<]*?(\d{4})")


_INDENTED = re.compile(rb"\n[ \t]*<[wc]\b")
_XML = Dialect(_ROLES, True, decode_entities)
_INDENTED_XML = Dialect(_ROLES, True, lambda text: single_spaced(decode_entities(text)))
_SGML = Dialect(_ROLES, False, lambda text: single_spaced(decode_sgml_entities(text)))


def read(stream: Stream, reading: Reading) -> Iterator[Document | Reject]:
    def parse(data: bytes, offset: int) -> Iterator[Document | Reject]:
        with suppress(MarkupError):  # nearly always, a file is one sound text
            yield _document(data, offset, reading)
            return
        start = 0
        while start < len(data):
            end = _text_end(data, start)
            try:
                if _ROOT.search(data, start, end) or offset + start == 0:
                    yield _document(data[start:end], offset + start, reading)
                elif re.sub(rb"<[^<>]*>|[\s\x1a\0]", b"", markup.without_comments(data[start:end])):
                    raise MarkupError("malformed: text after </bncDoc>")
            except MarkupError as error:
                position = f"byte {offset + start}" if offset + start else None
                yield Reject(reading.part.source, position, str(error))
            start = end

    return read_blocks(stream, reading, _BOUNDARY, parse)


def _text_end(data: bytes, start: int) -> int:
    """A file may be several texts joined end to end."""
    end = data.find(b"</bncD", start)  # a rare last byte makes the search quick
    if end < 0:
        end = data.find(b"</bncd", start)
    return len(data) if end < 0 else data.find(b">", end) + 1 or len(data)


def _document(data: bytes, position: int, reading: Reading) -> Document:
    dialect = _XML if reading.layout.format == "bnc_xml" else _SGML
    if dialect.is_xml:
        markup.refuse_entities(data, _ROOT)
    data = markup.without_comments(data)
    if not (root := _ROOT.search(data)):
        raise MarkupError("not a corpus file: no <bncDoc> element")
    end = data.rfind(b"</", root.end())
    if end < 0 or not (_XML_END if dialect.is_xml else _SGML_END).match(data, end):
        raise MarkupError("truncated: the text ends before </bncDoc>")
    body = _BODY.search(data, root.end(), end)
    header_end = _HEADER_END.search(data, root.end(), body.start() if body else end)
    start = header_end.end() if header_end else body.start() if body else root.end()
    header = data[root.end() : start]
    if _ROOT.search(header):
        raise MarkupError("malformed: one text inside another")
    if dialect.is_xml and _INDENTED.search(data, start, start + 4096):
        dialect = _INDENTED_XML
    text, sentence_ids = markup.extract(data, data.find(b"<", start), end, dialect)
    doc_id = attribute(root[0], b"xml:id") or attribute(root[0], b"id") or reading.stem
    genre = _genre(header) or (body and attribute(data[body.start() :][:80], b"type")) or None
    source = reading.part.source
    return Document(doc_id, source, position, text, genre, _year(header), sentence_ids)


def _genre(header: bytes) -> str | None:
    code = _CLASS_CODE.search(header)
    return label_of(decode_entities(to_utf8(code[1]))) if code else None


def _year(header: bytes) -> int | None:
    """The year of writing, which is 0000 where unknown, or else of printing."""
    created = _CREATED.search(header)
    printed = _DATE.search(header.partition(b"<imprint")[2].partition(b"</imprint")[0])
    return year_of(created and created[1]) or year_of(printed and printed[1])
