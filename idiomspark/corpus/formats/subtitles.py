"""SubRip and WebVTT. Cues are joined into running text, since they break sentences anywhere."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
    return [_Cue(c.start_in_seconds, c.end_in_seconds, c.lines) for c in captions]


def _running(cues: list[_Cue]) -> Iterator[str]:
    """Each line once, after the space or line end that parts it from the one before."""
    last_line, last_end, last_voice, last_count = "", 0.0, None, 0
    for cue in cues:
        lines = [line for raw in cue.lines if (line := " ".join(_MARKUP.sub("", raw).split()))]
        # Rolling captions show the last line again, above the new one or alone.
        is_rolling = cue.start <= last_end and max(len(cue.lines), last_count) > 1
        voice = _VOICE.findall("".join(cue.lines)) or last_voice
        is_break = cue.start - last_end > _PAUSE_SECONDS or voice != last_voice
        is_break = is_break or bool(_SENTENCE_END.search(last_line))
        for line in lines[1:] if is_rolling and lines[:1] == [last_line] else lines:
            yield "\n" if is_break or _NEW_SPEAKER.match(line) else " "
            yield line
            last_line, is_break = line, False
        last_end, last_voice, last_count = cue.end, voice, len(cue.lines)


FORMAT = Format(sniff, read, assume, endings=(".srt", ".vtt"))
