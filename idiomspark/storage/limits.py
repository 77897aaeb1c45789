"""Bounds on input, far above real corpora. Past one comes a `too large:` reject."""

MIB = 1 << 20

RECORD_BYTES = 64 * MIB  # one text with its markup; plain text files have no limit
CSV_ROW_BYTES = 16 * MIB
ARCHIVE_DEPTH = 6  # layers of archive and compression; .tar.gz is two
ARCHIVE_MEMBERS = 5_000_000
EXPANSION_RATIO = 500
EXPANSION_FREE_BYTES = 256 * MIB  # the ratio applies beyond this much output


def expands_too_far(unpacked: int, packed: int) -> bool:
    return unpacked > max(EXPANSION_FREE_BYTES, EXPANSION_RATIO * packed)


def expansion_reason() -> str:
    return f"too large: expands to over {EXPANSION_RATIO} times its size; unpack it to read it"


def record_reason() -> str:
    return f"too large: one text takes more than {RECORD_BYTES // MIB} MiB"
