"""TEI, parsed by lxml. A style sheet flattens each text, so that no Python runs for a word."""

import re
from functools import cache
from typing import Any

import numpy as np

from idiomspark.corpus.parsing import markup
from idiomspark.corpus.parsing.blocks import read_blocks, records_in
from idiomspark.corpus.parsing.entities import character_of
from idiomspark.corpus.parsing.fields import year_of
from idiomspark.corpus.parsing.markup import MarkupError
from idiomspark.corpus.parsing.stretches import join_sentences, single_spaced
from idiomspark.corpus.parsing.typography import whole_words
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.records import OMISSION, SENTENCE_BREAK, Document
from idiomspark.storage.streams import Stream

_ROOT = re.compile(rb"<(?:tei:)?TEI(?:\.2)?(?=[\s>])[^<>]*>")
_BOUNDARY = re.compile(rb"</(?:tei:)?TEI(?:\.2)?\s{0,80}>")
_ROOT_NAME = re.compile(rb"(?:tei:)?(?:TEI|teiCorpus)(?:\.2)?")
_NAMESPACE = re.compile(rb"""\sxmlns=(?:"[^"]*"|'[^']*')""")
_NAMED_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w{1,32});")
# The attributes of words would make the tree ten times as large.
_TOKEN_TAG = re.compile(rb"</?(?:w|pc)(?:\s[^<>]*)?>")
_UNSPACED_TOKEN_END = re.compile(rb"</(?:w|pc)>(?=<(?!pc[\s>]))")

# XML cannot hold control characters, so the style sheet writes these non-characters as marks.
_PARAGRAPH, _SENTENCE, _ID_END, _GAP, _JOIN = (chr(0xFDD0 + n) for n in range(5))
_BREAK = re.compile(f"({_PARAGRAPH}|{_SENTENCE})(?:([^\ufdd0-\ufdd4]*){_ID_END})?")
_LINE_ENDS_TO_SPACES = bytes.maketrans(b"\t\r\n", b"   ")
_JOINED = re.compile(rf"[-\xad¬]?\s*{_JOIN}\s*")
_BLOCKS = (
    "p|ab|u|seg[parent::u]|sp|head|item|label|lg|div|div1|div2|div3|div4|cell|stage|castItem"
    "|opener|closer|salute|byline|trailer|dateline|signed|titlePart|docAuthor|docImprint|addrLine"
    "|epigraph|listBibl/bibl|body/quote|div/quote"
)
_LEFT_OUT = (
    "teiHeader|note|fw|del|desc|figDesc|speaker|interpGrp|linkGrp|spanGrp|fs|rdg[../lem]"
    "|app/rdg[position() > 1]|choice/sic|choice/orig|choice/abbr|binaryObject"
)
_STYLE_SHEET = f"""
<stylesheet xmlns="http://www.w3.org/1999/XSL/Transform" version="1.0">
  <output method="text" encoding="utf-8"/>
  <template match="/">
    <apply-templates select="*/text"/>
    <for-each select="*/text//note"><text>{_PARAGRAPH}</text><apply-templates/></for-each>
  </template>
  <template match="{_BLOCKS}">
    <text>{_PARAGRAPH}</text><apply-templates/><text>{_PARAGRAPH}</text>
  </template>
  <template match="s">
    <text>{_SENTENCE}</text><value-of select="(@xml:id|@id|@n)[1]"/><text>{_ID_END}</text>
    <apply-templates/><text>{_SENTENCE}</text>
  </template>
  <template match="l"><apply-templates/><text> </text></template>
  <template match="choice|app|subst"><apply-templates select="*"/></template>
  <template match="lb"><text>&#10;</text></template>
  <template match="cb|pause|vocal|incident|kinesic"><text> </text></template>
  <template match="*[@break='no']|g[@ref='char:EOLhyphen']"><text>{_JOIN}</text></template>
  <template match="gap|unclear[not(node())]"><text>{_GAP}</text></template>
  <template match="{_LEFT_OUT}"/>
</stylesheet>
"""
_HEADER_FIELDS = {
    "title": "teiHeader//titleStmt/title",
    "author": "teiHeader//titleStmt/author",
}
# When the text was written or spoken, else first printed. The file's own date is left alone.
_DATES = ("creation", "settingDesc", "sourceDesc/*[@type='firstEdition']", "sourceDesc")


def sniff(head: Head) -> Shape | None:
    is_tei = head.root and _ROOT_NAME.fullmatch(head.root["name"])
    return Shape("tei") if is_tei else None


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        for start, record in records_in(data, _BOUNDARY):
            record = markup.without_comments(record)
            try:
                if root := _ROOT.search(record):
                    yield _document(record[root.start() :], offset + start, reading)
                elif _BOUNDARY.search(record):
                    raise MarkupError("malformed: </TEI> without its start")
            except MarkupError as error:
                yield reading.reject(offset + start, str(error))

    return read_blocks(stream, reading, _BOUNDARY, parse)


def _document(data: bytes, position: int, reading: Reading) -> Document:
    if not _BOUNDARY.search(data):
        raise MarkupError("truncated: the text ends before </TEI>")
    root = _parse(reading.to_utf8(data))
    text, sentence_ids = _text(root)
    metadata = _metadata(root)
    # A file is one text, unless it is a teiCorpus.
    doc_id = metadata.get("id") or reading.block_id(position)
    year = year_of(metadata.get("date"))
    return reading.document(
        doc_id, position, text, None, year, sentence_ids=sentence_ids, metadata=metadata
    )


def _parse(data: bytes) -> Any:
    from lxml import etree

    # Nothing that a file declares is expanded or fetched: the doctype is not passed on.
    data = _NAMED_ENTITY.sub(lambda name: character_of(name[1]).replace(b"&", b"&amp;"), data)
    data = data.replace(b"<tei:", b"<").replace(b"</tei:", b"</")
    if b"</w>" in data:
        data = _TOKEN_TAG.sub(b"", _UNSPACED_TOKEN_END.sub(b" ", data))
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    try:
        root = etree.fromstring(_NAMESPACE.sub(b"", data), parser)
    except etree.XMLSyntaxError:
        root = None
    # A prefix may be declared on the teiCorpus, and ids need not be valid.
    faults = parser.error_log.filter_from_fatals()
    if faults or root is None:
        raise MarkupError(
            f"malformed: not well-formed XML ({faults[0].message if faults else ''!a})"
        )
    return root


@cache
def _flatten() -> Any:
    from lxml import etree

    return etree.XSLT(etree.XML(_STYLE_SHEET), access_control=etree.XSLTAccessControl.DENY_ALL)


def _text(root: Any) -> tuple[bytes, list[str | None] | None]:
    flat = whole_words(bytes(_flatten()(root))).decode()
    parts = _BREAK.split(_JOINED.sub("", flat) if _JOIN in flat else flat)
    stretches, marks, ids = parts[0::3], parts[1::3], parts[2::3]
    joined = SENTENCE_BREAK.decode().join(stretches).replace(_GAP, OMISSION.decode())
    text, kept_ids = join_sentences(
        single_spaced(joined.encode().translate(_LINE_ENDS_TO_SPACES)),
        np.array([False, *(mark == _PARAGRAPH for mark in marks)]),
        np.array([None, *(name or None for name in ids)], object),
    )
    return text, kept_ids if _SENTENCE in marks else None


def _metadata(root: Any) -> dict[str, str]:
    tags = [root, *root.xpath("text")[:1]]
    fields = {
        re.sub(r".*[}:]", "", name): value for tag in tags[::-1] for name, value in tag.items()
    }
    fields |= {name: root.xpath(f"string({path})") for name, path in _HEADER_FIELDS.items()}
    dates = (date for place in _DATES for date in root.xpath(f"teiHeader//{place}//date"))
    stated = (date.get("when") or date.get("from") or date.xpath("string()") for date in dates)
    fields["date"] = next(filter(year_of, stated), "")
    return {name: text for name, value in fields.items() if (text := " ".join(value.split()))}


FORMAT = Format(sniff, read, lambda _: Shape("tei"))
