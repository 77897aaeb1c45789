"""Files that are text but not running text, and that no reader takes."""

import re
from collections import Counter

from idiomspark.corpus.reader import Head, mostly
from idiomspark.text.english.pos_tags import tag_share

_REMEDY = "convert it, name its format with --format, or read it as it stands with --format text"
# Any one of these marks settles it.
_MARKS = {
    "a CHAT transcript": re.compile(
        rb"\A(?:@[A-Z][^\n]*\n){0,6}@(?:Begin|Participants:)|\n%(?:mor|gra|com):\t"
    ),
    "a Praat TextGrid": re.compile(rb'\AFile type = "ooTextFile'),
    "SubStation subtitles": re.compile(rb"\A\s*\[Script Info\]"),
    "an ICE transcript with tagged units": re.compile(rb"<ICE-[^<>\n]{0,40}#\d"),
}
_SECONDS, _CLOCK = rb"\d+\.\d+", rb"\d+:\d\d(?::\d\d)?[.,]\d{2,3}"
_TIMED = re.compile(
    rb"\s*(?:(?:\S+\s+){0,3}%b\s+%b\s|\[?%b ?(?:,|-+>?|\s) ?%b|\[\d\d:\d\d\.\d\d\]|\{\d+\}\{\d+\})"
    % (_SECONDS, _SECONDS, _CLOCK, _CLOCK)
)
_TIME_ALONE = re.compile(rb"\s*[\[(]?\d\d?(?::\d\d){1,2}(?:[.,]\d+)?[\])]?\s*$")
_START_AND_END = re.compile(rb"\d{3,}\s+\d{3,}\s+\S")  # in milliseconds or samples
_LEAF = re.compile(rb"\((?:[A-Z$.,:`'#-][^\s()]*|\d) [^\s()]+\)")
_ANGLE_TAG = re.compile(rb"</?[A-Za-z$#@{\[,.&][^<>\n]{0,200}>")
_CHAT_LINE = re.compile(rb"[\[\]\d:. -]*<[^\s<>]+> [^<]*$")  # "[12:00] <ann> hello"
_HTML_TAG = re.compile(rb"</?(?:[abipsu]|br|em|strong|span|div|li|h\d)\b")
_USUAL_COLUMN = re.compile(
    rb"(?:\w*_)?(?:id|body|content|sentence|utterance|message|review|tweet|label|speaker)",
    re.IGNORECASE,
)
_COLUMN_NAME = re.compile(rb"[A-Za-z_][\w.-]*")
_NUMBER_OR_TAG = re.compile(rb"[\dA-Z_$.-]+$")
_PARAGRAPH_WORDS = 30
_FEWEST_SPACED_ROWS = 20
_SAMPLE_BYTES = 4096
_GLANCE_BYTES = 1024  # for a search that every file goes through
_TAGGED_SHARE = 0.12  # of the words. Tagged text has twice as many, and prose about tags far fewer


def refusal(head: Head) -> str | None:
    """The reject reason, if the file should not be read as plain text."""
    if kind := _annotated(head) or _columnar(head):
        return f"not a corpus file: looks like {kind}; {_REMEDY}"
    if head.name.endswith(".json"):
        return "not a corpus file: JSON that holds no records"
    is_named_as_markup = head.name.endswith((".xml", "html", ".htm"))
    if root := head.root:
        has_prolog = root.start("name") > 8
        is_element = b"</" + root["name"] in head.data and not _HTML_TAG.match(b"<" + root["name"])
        if is_element or has_prolog or is_named_as_markup:
            return f"not a corpus file: markup with the root <{root['name'].decode()}>; {_REMEDY}"
    if head.name.endswith(".xml") and head.data.lstrip().startswith(b"<"):
        return "malformed: XML without a root element"
    if _has_angle_tags(head):
        return f"not a corpus file: looks like text full of tags; {_REMEDY}"
    if has_pos_tags(head.data):
        return f"not a corpus file: looks like tagged or parsed text; {_REMEDY}"
    return None


def has_pos_tags(text: bytes) -> bool:
    """Whether part-of-speech tags stand among the words, in whatever notation."""
    start = max(min(len(text), _SAMPLE_BYTES) - _GLANCE_BYTES, 0)  # past any heading
    return tag_share(text[start : start + _GLANCE_BYTES]) > _TAGGED_SHARE


def _annotated(head: Head) -> str | None:
    sample = head.data[:_SAMPLE_BYTES]
    for kind, mark in _MARKS.items():
        if mark.search(sample):
            return kind
    if sample.count(b"(") > 3 and sum(map(len, _LEAF.findall(sample))) * 4 > _printed(sample):
        return "bracketed parse trees"
    lines = head.lines[:40]
    is_timed = (len(lines) > 1 and mostly(_TIMED.match, lines, 0.3)) or (
        len(lines) > 2
        and (mostly(_TIME_ALONE.match, lines, 0.4) or mostly(_START_AND_END.match, lines, 0.9))
    )
    return "a timed transcript" if is_timed else None


def _printed(sample: bytes) -> int:
    return len(sample.translate(None, b" \t\r\n"))


def _has_angle_tags(head: Head) -> bool:
    sample = head.data[:_SAMPLE_BYTES]
    if sample.count(b"<") < 5 or mostly(_CHAT_LINE.match, head.lines, 0.5):
        return False
    tags = [tag for tag in _ANGLE_TAG.findall(sample) if not _HTML_TAG.match(tag)]
    return len(tags) >= 5 and sum(map(len, tags)) * 4 > _printed(sample)


def _columnar(head: Head) -> str | None:
    """Lines of many cells, of several with no sentence among them, or below a header row."""
    lines = [line for line in head.lines[:80] if not line.startswith(b"# ")][:40]
    for delimiter in (b"\t", b"|", b";", b","):
        if len(lines) < 3 or sum(delimiter in line for line in lines[:3]) < 2:
            continue
        names = [name.strip(b'"') for name in lines[0].split(delimiter)]
        is_header = all(map(_COLUMN_NAME.fullmatch, names)) and len(names) > 1
        if is_header and any(map(_USUAL_COLUMN.fullmatch, names)):
            return "a table (name its text column with --text-field)"
        # Prose has a space after its commas, and may be indented with tabs.
        cut = re.compile(rb"\t+" if delimiter == b"\t" else re.escape(delimiter) + rb"(?! )")
        rows = [cut.split(line.strip()) for line in lines]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        has_prose = any(cell.count(b" ") > 1 for row in rows for cell in row)
        if count > 0.8 * len(rows) and width > (3 if has_prose else 1):
            return f"a table of {width} columns (with a header row, see --text-field)"
    rows = [line.split() for line in lines]
    if all(len(row) > _PARAGRAPH_WORDS and row[-1].endswith((b".", b"!", b"?")) for row in rows):
        return None  # paragraphs made from one template
    if len(rows) >= _FEWEST_SPACED_ROWS and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
        columns = zip(*rows, strict=True)
        if any(mostly(_NUMBER_OR_TAG.match, cells, 0.9) for cells in columns):
            return f"a table of {len(rows[0])} columns parted by spaces"
    return None
