"""SubRip and WebVTT. Cues are joined into running text, since they break sentences anywhere."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from idiomspark.corpus.parsing.paragraphs import clean_text
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.records import Reject
from idiomspark.storage import limits
from idiomspark.storage.streams import Stream

_SRT_START = re.compile(rb"\s*(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *--> *\d+:\d\d")
_VTT_START = re.compile(rb"\s*WEBVTT(?:\s|$)")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"(?:-|–|—|>>|&gt;&gt;)|[A-Z][A-Z ]+:")
_VOICE = re.compile(r"<v[ .][^<>]*>")
_SENTENCE_END = re.compile(r"(?:(?<!\.\.)\.|[!?♪\])])[\"'’”]?$")
_PAUSE_SECONDS = 3  # a longer one ends a paragraph
_ROLLING_SECONDS = 0.1  # rolling captions follow each other within a frame or two
_MOST_ROLLED = 4  # lines


class _Cue(NamedTuple):
    start: float  # seconds
    end: float
    lines: list[str]


def sniff(head: Head) -> Shape | None:
    return assume(head) if _VTT_START.match(head.data) or _SRT_START.match(head.data) else None


def assume(head: Head) -> Shape:
    return Shape("subtitles", "vtt" if _VTT_START.match(head.data) else "srt", grid=None)


def read(stream: Stream, reading: Reading) -> Items:
    data = stream.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        yield Reject(reading.part.source, None, limits.record_reason())
        return
    text = reading.to_utf8(data).decode().strip().replace("\r\n", "\n")
    try:
        cues = _vtt_cues(text) if reading.shape.variant == "vtt" else _srt_cues(text)
    except ValueError as error:
        yield Reject(reading.part.source, None, f"malformed: damaged subtitles ({error!a})")
        return
    if lost := max(len(re.findall(r"\d *--> *\d.*\n.*\S", text)) - len(cues), 0):
        yield Reject(reading.part.source, None, f"malformed: {lost} cue(s) have no readable time")
    if joined := clean_text("".join(_running(cues)).encode(), "paragraphs").text:
        yield reading.document(reading.stem, 0, joined)


def _srt_cues(text: str) -> list[_Cue]:
    from pysubs2 import SSAFile

    events = SSAFile.from_string(text, format_="srt", keep_html_tags=True)
    return [_Cue(e.start / 1000, e.end / 1000, e.plaintext.split("\n")) for e in events]


def _vtt_cues(text: str) -> list[_Cue]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    try:
        captions = webvtt.from_string(text).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise ValueError(str(error)) from None
    return [_Cue(_seconds(c.start_time), _seconds(c.end_time), c.lines) for c in captions]


def _seconds(time: Any) -> float:
    return time.in_seconds() + time.milliseconds / 1000


def _running(cues: list[_Cue]) -> Iterator[str]:
    """Each line once, after the space or line end that parts it from the one before."""
    last_line, last_voice, last, shown = "", None, _Cue(0.0, 0.0, []), list[str]()
    for cue in cues:
        lines = [line for raw in cue.lines if (line := " ".join(_MARKUP.sub("", raw).split()))]
        pause = cue.start - last.end
        # Rolling captions show the last lines again, above the new one or alone.
        is_rolling = pause <= _ROLLING_SECONDS and max(len(cue.lines), len(last.lines)) > 1
        voice = _VOICE.findall("".join(cue.lines)) or last_voice
        is_break = pause > _PAUSE_SECONDS or voice != last_voice
        is_break = is_break or bool(_SENTENCE_END.search(last_line))
        for line in lines[_repeated(shown, lines) if is_rolling else 0 :]:
            yield "\n" if is_break or _NEW_SPEAKER.match(line) else " "
            yield line
            last_line, is_break = line, False
        last, last_voice, shown = cue, voice, lines or shown


def _repeated(earlier: list[str], lines: list[str]) -> int:
    """How many of the first `lines` are the last of `earlier`."""
    most = min(len(earlier), len(lines), _MOST_ROLLED)
    return next((n for n in range(most, 0, -1) if earlier[-n:] == lines[:n]), 0)


FORMAT = Format(sniff, read, assume, endings=(".srt", ".vtt"))
