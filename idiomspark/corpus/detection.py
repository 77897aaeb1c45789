"""Tell a file's format from its first bytes."""

import re

from idiomspark.corpus.formats import FORMATS, format_named
from idiomspark.corpus.options import ReadOptions
from idiomspark.corpus.reader import Head
from idiomspark.corpus.splits import Shape
from idiomspark.corpus.tables.detection import table_shape
from idiomspark.storage.streams import HEAD_BYTES, Stream, as_text

_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_FOREIGN = re.compile(
    rb"(?P<PDF>%PDF-)|(?P<PostScript>%!PS)|(?P<RTF>\{\\rtf)|(?P<Office>\xd0\xcf\x11\xe0)"
    rb"|(?P<RAR>Rar!\x1a)|(?P<sevenzip>7z\xbc\xaf)"
)
_HOUSEKEEPING = re.compile(
    r"/(?:_SUCCESS|_(?:common_)?metadata|\.DS_Store|Thumbs\.db|\.[^/]*\.crc|__MACOSX/.*"
    r"|bnc2014spoken-speakerdata\.tsv|bnc2014spoken\.dtd|speakerInfo\.xml"
    r"|metadata-(?:cat-codes|fields)-\w+\.txt"
    r"|\.gitattributes|dataset_(?:infos?|dict)\.json|state\.json|cache-[0-9a-f]{16}\w*\.arrow)$"
)
_CODE_ENDINGS = (".dtd", ".xsd", ".xsl", ".rng", ".rnc", ".css", ".js", ".py", ".sh", ".ipynb")


def housekeeping(source: str) -> str | None:
    """The reject reason for a file that tools and corpus makers leave among the texts."""
    return "auxiliary: holds no corpus text" if _HOUSEKEEPING.search(source) else None


def detect(stream: Stream, source: str, options: ReadOptions) -> tuple[Stream, Shape | str]:
    """The stream as its reader takes it, and its shape or a reject reason."""
    head = Head(stream.peek(HEAD_BYTES), source, options)
    for known in map(format_named, FORMATS):
        if known.is_binary and (shape := known.sniff(head)):
            return stream, shape
    if foreign := _FOREIGN.match(head.data):
        kind = (foreign.lastgroup or "").replace("sevenzip", "7z")
        return stream, f"not a corpus file: {kind} format; convert or unpack it first"
    text = as_text(stream, options.encoding)
    if text is not stream:
        head = Head(text.peek(HEAD_BYTES), source, options)
    return text, _not_text(head) or _text_shape(head)


def _not_text(head: Head) -> str | None:
    if len(head.data) < HEAD_BYTES and not head.data.strip(b" \t\r\n\f\x1a"):
        return "empty: the file holds no text"
    sample = head.data[:4096]
    sample = sample.rstrip(b"\0") or sample
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    # COHA has NUL for a missing lemma or tag.
    if controls > 3 and controls - sample.count(b"\t\0") > 3 + len(sample) * 0.03:
        return "binary: the file is not text; if it is UTF-16 without a mark, see --encoding"
    return None


def _text_shape(head: Head) -> Shape | str:
    wanted = head.options.format
    if (wanted == "auto" or format_named(wanted).has_side_tables) and (table := table_shape(head)):
        return table
    if wanted != "auto":
        sniffed = format_named(wanted).sniff(head)
        return sniffed if isinstance(sniffed, Shape) else format_named(wanted).assume(head)
    if head.name.endswith(_CODE_ENDINGS):
        return "not a corpus file: a schema, style sheet or program, by its name"
    *formats, plain = map(format_named, FORMATS)
    for known in formats:
        if shape := known.sniff(head):
            return shape
    for known in formats:
        if head.name.endswith(known.endings):
            return known.assume(head)
    return plain.sniff(head) or plain.assume(head)
