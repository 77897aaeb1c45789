"""The British National Corpus, in its XML edition and in the SGML of the earlier ones."""

import re
from contextlib import suppress

from idiomspark.corpus.parsing import blocks, markup
from idiomspark.corpus.parsing.entities import decode_entities, decode_sgml_entities
from idiomspark.corpus.parsing.fields import label_of, year_of
from idiomspark.corpus.parsing.markup import Dialect, MarkupError, attribute, text_of
from idiomspark.corpus.parsing.stretches import single_spaced
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.records import Document, Reject
from idiomspark.storage.decoding import to_utf8
from idiomspark.storage.streams import Stream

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
_BARE_TAG = re.compile(rb"<[wc] [A-Z][A-Z0-9-]+>|<s n=\d")
_TITLE = re.compile(rb"<title\b[^<>]*>([^<]*)", re.IGNORECASE)
_CATEGORIES = re.compile(rb"<catRef\b[^<>]*>", re.IGNORECASE)
_TITLE_MEDIUM = re.compile(r"words from an? (book|periodical)")  # BNC Baby lacks the medium's code
# The header's category codes, numbered from 1: WRIDOM7 is "arts".
_MEDIA = "book, periodical, miscellaneous published, miscellaneous unpublished, to be spoken"
_WRITTEN_DOMAINS = (
    "imaginative, natural sciences, applied science, social science, world affairs, commerce, "
    "arts, belief and thought, leisure"
)
_SPOKEN_DOMAINS = "educational/informative, business, public/institutional, leisure"
_CODES = {
    f"{prefix}{number}".encode(): (field, value)
    for prefix, field, values in (
        ("wrimed", "medium", _MEDIA),
        ("wridom", "domain", _WRITTEN_DOMAINS),
        ("scgdom", "domain", _SPOKEN_DOMAINS),
    )
    for number, value in enumerate(values.split(", "), 1)
}

_INDENTED = re.compile(rb"\n[ \t]*<[wc]\b")
_XML = Dialect(_ROLES, True, decode_entities)
_INDENTED_XML = Dialect(_ROLES, True, lambda text: single_spaced(decode_entities(text)))
_SGML = Dialect(_ROLES, False, lambda text: single_spaced(decode_sgml_entities(text)))


def sniff(head: Head) -> Shape | None:
    root = head.root
    if not root or not (root["name"].lower() == b"bncdoc" or b"<bncDoc" in head.data):
        return None
    has_bare_tags = _BARE_TAG.search(head.data)
    is_xml = b"xml:id" in root["attributes"] or re.search(rb"</[wc]>|<wtext", head.data)
    is_unquoted = re.search(rb"=\w", root["attributes"])
    return _shape("bnc_sgml" if has_bare_tags or (is_unquoted and not is_xml) else "bnc_xml")


def _shape(edition: str) -> Shape:
    # A file is nearly always one text, which there is no use in splitting.
    return Shape(edition, grid=blocks.GRID_BYTES)


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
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

    return blocks.read_blocks(stream, reading, _BOUNDARY, parse)


def _text_end(data: bytes, start: int) -> int:
    """A file may be several texts joined end to end."""
    end = data.find(b"</bncD", start)  # a rare last byte makes the search quick
    if end < 0:
        end = data.find(b"</bncd", start)
    return len(data) if end < 0 else data.find(b">", end) + 1 or len(data)


def _document(data: bytes, position: int, reading: Reading) -> Document:
    dialect = _XML if reading.shape.format == "bnc_xml" else _SGML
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
    text, sentence_ids = markup.extract(data, data.find(b"<", start), end, dialect, reading)
    doc_id = attribute(root[0], b"xml:id") or attribute(root[0], b"id") or reading.stem
    metadata = _metadata(header, data[body.start() : body.start() + 80] if body else b"")
    genre = _genre(header) or metadata.get("text_class")
    return reading.document(
        doc_id, position, text, genre, _year(header), sentence_ids=sentence_ids, metadata=metadata
    )


def _metadata(header: bytes, body_tag: bytes) -> dict[str, str]:
    title, categories = _TITLE.search(header), _CATEGORIES.search(header)
    fields = {
        "title": text_of(title[1]) if title else None,
        "mode": "spoken" if body_tag.startswith(b"<stext") else "written",
        "text_class": attribute(body_tag, b"type"),
    }
    if medium := _TITLE_MEDIUM.search(fields["title"] or ""):
        fields["medium"] = medium[1]
    codes = re.findall(rb"\w+", categories[0].lower()) if categories else []
    fields.update(_CODES[code] for code in codes if code in _CODES)
    return {name: value for name, value in fields.items() if value}


def _genre(header: bytes) -> str | None:
    code = _CLASS_CODE.search(header)
    return label_of(decode_entities(to_utf8(code[1]))) if code else None


def _year(header: bytes) -> int | None:
    """The year of writing, which is 0000 where unknown, or else of printing."""
    created = _CREATED.search(header)
    printed = _DATE.search(header.partition(b"<imprint")[2].partition(b"</imprint")[0])
    return year_of(created and created[1]) or year_of(printed and printed[1])


def _format(edition: str) -> Format:
    def sniff_edition(head: Head) -> Shape | None:
        shape = sniff(head)
        return shape if shape and shape.format == edition else None

    return Format(sniff_edition, read, lambda _: _shape(edition))


XML, SGML = _format("bnc_xml"), _format("bnc_sgml")
