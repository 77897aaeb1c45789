"""Running text with a tag on each word: `spilled/vbd` as in Brown, `spilled_VVD` as from CLAWS."""

import re
from collections import Counter

from idiomspark.corpus.lookalikes import has_pos_tags
from idiomspark.corpus.parsing import blocks
from idiomspark.corpus.parsing.paragraphs import BLOCKS, LINES, clean_stretch, wrapping
from idiomspark.corpus.parsing.stretches import single_spaced
from idiomspark.corpus.reader import Format, Head, Items, Reading, mostly
from idiomspark.corpus.splits import Shape
from idiomspark.storage.streams import Stream

_SEPARATORS = "/_|"
# The Penn Treebank's chunk brackets and rules, CLAWS's <s> and its marks of removed markup.
_NO_WORD = re.compile(rb"(?<!\S)(?:[\[\]^]|={5,}|</?[A-Za-z][^<>\n]*>|\*\*\d+;\d+;\S+)(?!\S)")
# A line's reference, such as `12` and a tab, Brown's `SA01:1` or LOB's `A01 2`.
_REFERENCE = re.compile(rb"(?m)^(?:\d+\t|S?[A-R]\d\d[: ] *\d+ )")
# With a token to a line, further tags may follow it after spaces: `is_VPRT BEMA`.
_FURTHER_TAGS = re.compile(rb"(?m)^([^\s_]++_\S++)(?: [A-Z][A-Za-z\d]*+)++(?=[ \r]*$)")
_BRACKETS = {b"-LRB-": b"(", b"-RRB-": b")", b"-LCB-": b"{", b"-RCB-": b"}", b"\\/": b"/"}
_BOUNDARY = re.compile(rb"\n")
_BLANK_LINE = re.compile(rb"\S\s*?\n[ \t\r]*+\n\s*+\S")
_SAMPLE_BYTES, _FEWEST_TOKENS = 4096, 3


def _tokens(head: Head) -> list[bytes]:
    return _only_tokens(head.data[:_SAMPLE_BYTES]).split()


def _only_tokens(data: bytes) -> bytes:
    return _NO_WORD.sub(b"", _FURTHER_TAGS.sub(rb"\1", _REFERENCE.sub(b"", data)))


def sniff(head: Head) -> Shape | None:
    sample = head.data[:_SAMPLE_BYTES]
    separator = max(_SEPARATORS.encode(), key=sample.count)
    if sample.count(separator) < max(_FEWEST_TOKENS, len(sample) // 40):
        return None
    tokens = _tokens(head)
    is_tagged = re.compile(rb"\S+%b[^\s]{1,24}$" % re.escape(bytes([separator]))).match
    if not mostly(is_tagged, tokens, 0.8) or b"://" in b"".join(tokens[:3]):
        return None
    # A list of paths has one to a line, and few that end alike.
    tags = {token.rpartition(bytes([separator]))[2] for token in tokens}
    is_list = (
        not mostly(lambda line: b" " in line.strip(), head.lines, 0.1)
        and len(tags) > len(tokens) / 2
    )
    shape = assume(head)
    # Tags that are left are in a notation of another kind, such as TAG_word.
    return None if is_list or has_pos_tags(_words(sample, shape)) else shape


def assume(head: Head) -> Shape:
    """The delimiter is the separator, once for each field after the word: a tag, and a lemma."""
    tokens = _tokens(head)
    separator = max(_SEPARATORS, key=lambda sign: sum(sign.encode() in token for token in tokens))
    counts = Counter(token.count(separator.encode()) for token in tokens if token)
    fields = max(counts, key=counts.__getitem__, default=1)
    shape = Shape("tagged", grid=blocks.GRID_BYTES, delimiter=separator * min(max(fields, 1), 4))
    if _BLANK_LINE.search(head.data) and not head.options.lines:
        return shape._replace(variant=BLOCKS)  # Brown has a sentence to a line
    mode = wrapping(_words(head.data, shape), head.options.lines)
    return shape._replace(variant=LINES if mode == LINES else BLOCKS)


def _words(data: bytes, shape: Shape) -> bytes:
    sign = re.escape(shape.delimiter[0].encode())
    field = rb"%b[^\s%b]++" % (sign, sign)
    tags = rb"%b(?<=\S%b)[^\s%b]++%b(?!\S)" % (sign, sign, sign, field * (len(shape.delimiter) - 1))
    text = re.sub(tags, b"", _only_tokens(data))
    for escape, character in _BRACKETS.items():
        text = text.replace(escape, character)
    return single_spaced(text)


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        words = reading.to_utf8(_words(data, reading.shape))
        if text := clean_stretch(words, reading.shape.variant).text.strip():
            yield reading.document(reading.block_id(offset), offset, text)

    return blocks.read_blocks(stream, reading, _BOUNDARY, parse)


FORMAT = Format(sniff, read, assume)
