"""Decompression within the limits. The good bytes come first, and then any damage is reported."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from backports import zstd

from idiomspark.storage import limits
from idiomspark.storage.streams import Chunks, Converted, Stream

_CHUNK_BYTES = 1 << 16  # fixed, so that every task finds damage at the same offset
_LONG_WINDOW: Any = {zstd.DecompressionParameter.window_log_max: 31}  # as `zstd --long=31` writes
_DAMAGE = (OSError, ValueError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)

_SIGNATURES = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_ENDING = re.compile(r"(?<=.)\.(?:gz|bz2|xz|zstd?)$", re.IGNORECASE)
_OPENERS: dict[str, Callable[[Any], Any]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
    "zstd": lambda file: zstd.open(file, options=_LONG_WINDOW),
}


def without_compression(name: str) -> str:
    return _ENDING.sub("", name)


def codec_of(head: bytes) -> str | None:
    signature = _SIGNATURES.match(head)
    return signature.lastgroup if signature else None


def decompressed(stream: Stream, codec: str) -> Stream:
    def chunks() -> Chunks:
        damage = yield from unpack(lambda: _OPENERS[codec](stream), stream, codec)
        # bz2 and lzma stop without a word at a later frame whose start is damaged.
        unread = stream.peek(_CHUNK_BYTES).strip(b"\0")
        return damage or (f"malformed: damaged {codec} data after a frame" if unread else None)

    return Converted(stream, chunks())


def unpack(open_file: Callable[[], Any], packed: Stream, kind: str) -> Chunks:
    """What a library's file object reads out of `packed`."""
    total = 0
    try:
        with open_file() as file:
            while chunk := file.read1(_CHUNK_BYTES):
                total += len(chunk)
                if limits.expands_too_far(total, packed.root.bytes_read):
                    return limits.expansion_reason()
                yield chunk
    except EOFError:
        return f"truncated: {kind} stream ends early"
    except _DAMAGE as error:
        packed.raise_failure()
        return f"malformed: damaged {kind} data ({ascii(str(error))[1:-1][:200]})"
    return None
