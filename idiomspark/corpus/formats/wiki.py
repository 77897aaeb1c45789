"""WikiExtractor's output: running text between `<doc id="..." url="..." title="...">` lines."""

import re

from idiomspark.corpus.parsing.blocks import read_blocks, records_in
from idiomspark.corpus.parsing.markup import attributes
from idiomspark.corpus.parsing.records import running_text
from idiomspark.corpus.parsing.tokens import STRUCTURE_LINE, is_token_row
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.storage.streams import Stream

_OPENING = rb"<doc [^\n]{0,4000}> {0,8}\r?\n"
_BOUNDARY = re.compile(rb"\n(?=%b)" % _OPENING)
_FIRST_LINE = re.compile(rb"\s*(%b)" % _OPENING)
_CLOSING = b"</doc>"


def sniff(head: Head) -> Shape | None:
    """Vertical text has such tags too, but others with them, or a token to a line."""
    if not _FIRST_LINE.match(head.data):
        return None
    lines = [line for line in head.lines if not line.startswith((b"<doc ", _CLOSING))]
    is_other = mostly(STRUCTURE_LINE.match, lines, 0.2) or mostly(is_token_row, lines, 0.8)
    return None if is_other else Shape("wiki")


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        for start, record in records_in(data, _BOUNDARY):
            position, opening = offset + start, _FIRST_LINE.match(record)
            body, closing, rest = record[opening.end() if opening else 0 :].partition(_CLOSING)
            if not opening or rest.strip(b" \t\r\n\x1a"):
                yield reading.reject(position, "malformed: text outside <doc> and </doc>")
            elif not closing:
                yield reading.reject(position, "truncated: the text ends before </doc>")
            if opening and closing:
                metadata = attributes(opening[1])
                doc_id = metadata.get("id") or f"{reading.stem}:{position}"
                text = running_text(reading.to_utf8(body), reading, "paragraphs").text
                yield reading.document(doc_id, position, text, metadata=metadata)

    return read_blocks(stream, reading, _BOUNDARY, parse)


FORMAT = Format(sniff, read, lambda _: Shape("wiki"))
