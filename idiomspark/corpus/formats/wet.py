"""Common Crawl's WET files: the text of one web page to a WARC record."""

import io
import re

from idiomspark.corpus.parsing.blocks import read_blocks, records_in
from idiomspark.corpus.parsing.fields import label_of, year_of
from idiomspark.corpus.parsing.records import running_text
from idiomspark.corpus.reader import Format, Head, Items, Reading
from idiomspark.corpus.splits import Shape
from idiomspark.records import Document, Reject
from idiomspark.storage.streams import Stream

_START = re.compile(rb"WARC/\d\.\d+\r?\n")
_BOUNDARY = re.compile(rb"\r\n\r\n(?=WARC/\d\.\d+\r\n)|\n\n(?=WARC/\d\.\d+\nWARC-)")
_TYPE = re.compile(rb"^WARC-Type: *(\w+)", re.MULTILINE | re.IGNORECASE)
_METADATA = {
    "url": "WARC-Target-URI",
    "date": "WARC-Date",
    "language": "WARC-Identified-Content-Language",
}


def sniff(head: Head) -> Shape | str | None:
    if not _START.match(head.data):
        return None
    types = set(_TYPE.findall(head.data))
    if b"conversion" not in types and types & {b"request", b"response", b"metadata"}:
        return "not a corpus file: a WARC or WAT file of raw pages; give the crawl's WET files"
    return Shape("wet")


def read(stream: Stream, reading: Reading) -> Items:
    def parse(data: bytes, offset: int) -> Items:
        for start, record in records_in(data, _BOUNDARY):
            if item := _document(record, offset + start, reading):
                yield item

    return read_blocks(stream, reading, _BOUNDARY, parse)


def _document(data: bytes, position: int, reading: Reading) -> Document | Reject | None:
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.recordloader import ArcWarcRecordLoader

    file = io.BytesIO(data)
    try:
        record = ArcWarcRecordLoader().parse_record_stream(file, None, "warc", no_record_parse=True)
    except (ArchiveLoadFailed, EOFError):
        return reading.reject(position, "malformed: not a WARC record")
    content = record.raw_stream.read(len(data))
    if not record.rec_type or len(content) < (record.length or 0):
        return reading.reject(position, "truncated: a WARC record is shorter than it says")
    if file.read().strip():
        return reading.reject(position, "malformed: a WARC record is longer than it says")
    if record.rec_type != "conversion":
        return None
    header = record.rec_headers.get_header
    metadata = {name: value for name, key in _METADATA.items() if (value := label_of(header(key)))}
    # The crawler ends a line where the page ends a block.
    text, origin, _ = running_text(reading.to_utf8(content), reading, "paragraphs")
    doc_id = label_of((header("WARC-Record-ID") or "").strip("<>")) or f"{reading.stem}:{position}"
    year = year_of(metadata.get("date"))
    return reading.document(doc_id, position, text, None, year, metadata=metadata, origin=origin)


FORMAT = Format(sniff, read, lambda _: Shape("wet"), endings=(".wet",), is_binary=True)
