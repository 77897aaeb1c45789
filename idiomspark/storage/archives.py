"""The members of zip and tar archives, as steps by which a task reaches them again."""

import struct
import tarfile
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from idiomspark.storage.compression import decompressed, unpack
from idiomspark.storage.streams import HEAD_BYTES, Converted, Stream, Window, random_access

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_CODECS = {0: None, 8: "deflate", 12: "bzip2", 14: "lzma"}
_ZIP_ENCRYPTED, _ZIP_PATCHED, _ZIP_STRONGLY_ENCRYPTED = 0x01, 0x20, 0x40


class Step(NamedTuple):
    """One layer to go through: a member of a "zip" or "tar", or the name of a codec."""

    kind: str
    offset: int = 0  # of a tar member's data; a zip member's number
    size: int = 0
    codec: str | None = None  # a zip member's


class Member(NamedTuple):
    name: str | None  # None for a fault of the archive itself
    step: Step | str  # or the reason why there is no way to it


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def enter(stream: Stream, step: Step) -> Stream:
    """The stream that lies one step inside `stream`."""
    if step.kind == "tar":
        return Window(stream, step.offset, step.size)
    if step.kind == "zip":
        archive = _zip_index(stream)
        entry = archive.infolist()[step.offset]
        return Converted(stream, unpack(lambda: archive.open(entry), stream, "zip"))
    return decompressed(stream, step.kind)


def _zip_index(stream: Stream) -> zipfile.ZipFile:
    if stream.zip_index is None:
        stream.zip_index = zipfile.ZipFile(random_access(stream))  # type: ignore[call-overload]
    return stream.zip_index


def zip_members(stream: Stream) -> Iterator[Member]:
    try:
        entries = _zip_index(stream).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, struct.error) as error:
        stream.raise_failure()
        cut = (
            "not a zip file" in str(error) and "truncated: the zip archive has no index at its end"
        )
        yield Member(None, stream.damage or cut or f"malformed: damaged zip index ({error})")
        return
    if any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries):
        reason = "not a corpus file: an office document or e-book; save it as text or CSV"
        yield Member(None, reason)
        return
    for number, entry in sorted(enumerate(entries), key=lambda pair: pair[1].header_offset):
        if not entry.filename.endswith("/"):
            yield Member(entry.filename, _zip_step(number, entry))


def _zip_step(number: int, entry: zipfile.ZipInfo) -> Step | str:
    if entry.flag_bits & (_ZIP_ENCRYPTED | _ZIP_STRONGLY_ENCRYPTED):
        return "unreadable: encrypted; unpack the archive with its password"
    if entry.compress_type not in _ZIP_CODECS or entry.flag_bits & _ZIP_PATCHED:
        return "unreadable: packed by a rare method, such as Deflate64; unpack the archive first"
    return Step("zip", number, entry.file_size, _ZIP_CODECS[entry.compress_type])


def tar_members(stream: Stream) -> Iterator[Member]:
    """Members in order. The caller may read each before it asks for the next."""
    try:
        with tarfile.TarFile(fileobj=stream, encoding="utf-8") as archive:  # type: ignore[arg-type]
            while entry := archive.next():
                if not entry.isdir():
                    yield Member(entry.name.removeprefix("./"), _tar_step(entry))
                # tarfile takes a missing or damaged header for the end of the archive, and would
                # stop at the end of the first of several archives that were joined.
                stream.seek(archive.offset)
                if _skip_padding(stream) and not stream.peek(1):
                    if stream.damage:
                        yield Member(None, stream.damage)
                    return
                archive.offset = stream.tell()
        fault = "a header cannot be read"
    except (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError) as error:
        fault = str(error)
    if stream.peek(1):
        yield Member(None, f"malformed: damaged tar archive ({fault})")
    else:
        yield Member(None, stream.damage or "truncated: the tar archive ends early")


def _skip_padding(stream: Stream) -> bool:
    start = stream.tell()
    while stream.peek(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE):
        ahead = stream.peek(HEAD_BYTES)
        zeros = len(ahead) - len(rest := ahead.lstrip(b"\0"))
        stream.read(zeros - zeros % tarfile.BLOCKSIZE if rest else zeros)
    return stream.tell() > start


def _tar_step(entry: tarfile.TarInfo) -> Step | str:
    if entry.islnk() or entry.issym():
        return f"duplicate: a link to {entry.linkname!r}"
    if not entry.isreg() or entry.issparse() or entry.size < 0:
        return "unreadable: not a regular file"
    return Step("tar", entry.offset_data, entry.size)
