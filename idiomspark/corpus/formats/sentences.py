"""A number, a tab and a sentence to each line, as in the Leipzig corpora and Tatoeba.

Such sentences are shuffled or sorted, so each is a document, and no window joins two.
"""

import re

from idiomspark.corpus.parsing.blocks import read_blocks
from idiomspark.corpus.parsing.records import running_text
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.storage.streams import Stream

_LINE_END = re.compile(rb"\n")
_START = re.compile(rb"(\d{1,20})\t(?:[a-z]{3}\t)?")  # Tatoeba has the language too
_ROW = re.compile(_START.pattern + rb"[^\t]*$")


def sniff(head: Head) -> Shape | None:
    if len(head.lines) < 2 or not mostly(_ROW.match, head.lines, 0.9):
        return None
    return assume(head) if mostly(lambda line: b" " in line, head.lines, 0.5) else None


def assume(head: Head) -> Shape:
    """Numbers that repeat are labels, not ids."""
    numbers = {line.partition(b"\t")[0] for line in head.lines}
    return Shape("sentences", "ids" if len(numbers) == len(head.lines) else "labels")


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        for line in data.split(b"\n"):
            if start := _START.match(line):
                number, sentence = start[1], line[start.end() :]
                is_id = reading.shape.variant == "ids"
                doc_id = number.decode() if is_id else f"{reading.stem}:{offset}"
                text, origin, _ = running_text(reading.to_utf8(sentence.rstrip(b"\r")), reading)
                yield reading.document(doc_id, offset, text, origin=origin)
            elif line.strip(b" \t\r\x1a"):
                yield reading.reject(offset, "malformed: a line without its number and tab")
            offset += len(line) + 1

    return read_blocks(stream, reading, _LINE_END, parse)


FORMAT = Format(sniff, read, assume)
