"""Files that are text but not running text, and that no reader takes."""

import re
from collections import Counter

from idiomspark.corpus.reader import Head, mostly

_REMEDY = "convert it, name its format with --format, or read it as it stands with --format text"
# Any one of these marks settles it.
_MARKS = {
    "a CHAT transcript": re.compile(rb"\A(?:@[A-Z][^\n]*\n){0,6}@(?:Begin|Participants:)"),
    "a Praat TextGrid": re.compile(rb'\AFile type = "ooTextFile'),
    "SubStation subtitles": re.compile(rb"\A\s*\[Script Info\]"),
    "an ICE transcript with tagged units": re.compile(rb"<ICE-[^<>\n]{0,40}#\d"),
}
_SECONDS, _CLOCK = rb"\d+\.\d+", rb"\d+:\d\d(?::\d\d)?[.,]\d{2,3}"
_TIMED = re.compile(
    rb"\s*(?:(?:\S+\s+){0,3}%b\s+%b\s|\[?%b ?(?:,|-+>?|\s) ?%b|\[\d\d:\d\d\.\d\d\]|\{\d+\}\{\d+\})"
    % (_SECONDS, _SECONDS, _CLOCK, _CLOCK)
)
_LEAF = re.compile(rb"\((?:[A-Z$.,:`'#-][^\s()]*|\d) [^\s()]+\)")
_ANGLE_TAG = re.compile(rb"</?[A-Za-z$#@{\[,.&][^<>\n]{0,200}>")
_CHAT_LINE = re.compile(rb"[\[\]\d:. -]*<[^\s<>]+> [^<]*$")  # "[12:00] <ann> hello"
_HTML_TAG = re.compile(rb"</?(?:[abipu]|br|em|strong|span|div|li|h\d)\b")
_NUMBER_OR_TAG = re.compile(rb"[\dA-Z_$.-]+$")
_FEWEST_SPACED_ROWS = 20
_SAMPLE_BYTES = 4096


def refusal(head: Head) -> str | None:
    """The reject reason, if the file should not be read as plain text."""
    if kind := _annotated(head) or _columnar(head):
        return f"not a corpus file: looks like {kind}; {_REMEDY}"
    if head.name.endswith(".json"):
        return "not a corpus file: JSON that holds no records"
    if root := head.root:
        has_prolog = root.start("name") > 8
        if b"</" + root["name"] in head.data or has_prolog or head.name.endswith((".xml", "html")):
            return f"not a corpus file: markup with the root <{root['name'].decode()}>; {_REMEDY}"
    if head.name.endswith(".xml") and head.data.lstrip().startswith(b"<"):
        return "malformed: XML without a root element"
    return f"not a corpus file: looks like text full of tags; {_REMEDY}" if _tagged(head) else None


def _annotated(head: Head) -> str | None:
    sample = head.data[:_SAMPLE_BYTES]
    for kind, mark in _MARKS.items():
        if mark.search(sample):
            return kind
    if sample.count(b"(") > 3 and sum(map(len, _LEAF.findall(sample))) * 4 > _printed(sample):
        return "bracketed parse trees"
    if len(head.lines) > 1 and mostly(_TIMED.match, head.lines[:40], 0.3):
        return "a timed transcript"
    return None


def _printed(sample: bytes) -> int:
    return len(sample.translate(None, b" \t\r\n"))


def _tagged(head: Head) -> bool:
    sample = head.data[:_SAMPLE_BYTES]
    if sample.count(b"<") < 5 or mostly(_CHAT_LINE.match, head.lines, 0.5):
        return False
    tags = [tag for tag in _ANGLE_TAG.findall(sample) if not _HTML_TAG.match(tag)]
    return len(tags) >= 5 and sum(map(len, tags)) * 4 > _printed(sample)


def _columnar(head: Head) -> str | None:
    """Lines of many cells, or of several with no sentence among them."""
    lines = head.lines[:40]
    for delimiter in (b"\t", b"|", b";", b","):
        if len(lines) < 3 or sum(delimiter in line for line in lines[:3]) < 2:
            continue
        # Prose has a space after its commas, and may be indented with tabs.
        cut = re.compile(rb"\t+" if delimiter == b"\t" else re.escape(delimiter) + rb"(?! )")
        rows = [cut.split(line.strip()) for line in lines]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        has_prose = any(cell.count(b" ") > 1 for row in rows for cell in row)
        if count > 0.8 * len(rows) and width > (3 if has_prose else 1):
            return f"a table of {width} columns (with a header row, see --text-field)"
    rows = [line.split() for line in lines]
    if len(rows) >= _FEWEST_SPACED_ROWS and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
        columns = zip(*rows, strict=True)
        if any(mostly(_NUMBER_OR_TAG.match, cells, 0.9) for cells in columns):
            return f"a table of {len(rows[0])} columns parted by spaces"
    return None
