"""The two kinds of file in a model or vectors folder: a JSON manifest and named arrays."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from idiomspark import __version__
from idiomspark.errors import IdiomsparkError, UsageError

Arrays = dict[str, np.ndarray]


def write_manifest(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    head = {"format": kind, "format_version": version, "idiomspark": __version__}
    path.write_text(json.dumps({**head, **content}, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_manifest(path: Path, kind: str, version: int) -> dict[str, Any]:
    if not path.is_file():
        cause = f"it has no {path.name}" if path.parent.is_dir() else "there is no such folder"
        raise UsageError(f"{path.parent}: not an {kind} folder: {cause}")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != kind:
            raise UsageError(f"{path.parent}: holds {content['format']}, not an {kind}")
        if content["format_version"] > version:
            raise IdiomsparkError(
                f"{path}: format version {content['format_version']} is newer than this release "
                f"reads ({version}); upgrade idiomspark"
            )
    except (ValueError, KeyError, TypeError, OSError) as error:
        raise damaged(path, error) from None
    return content


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> str:
    """Returns the file's checksum, for the manifest."""
    np.savez(path, allow_pickle=False, **arrays)
    return checksum(path.read_bytes())


def read_arrays(path: Path, expected_checksum: str) -> Arrays:
    try:
        data = path.read_bytes()
        if checksum(data) != expected_checksum:
            raise ValueError("it is not the file that was saved with this folder")
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            return dict(archive)
    except Exception as error:  # zipfile and NumPy raise many kinds
        raise damaged(path, error) from None


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def damaged(path: Path, cause: Exception) -> IdiomsparkError:
    detail = f"{cause} is missing" if isinstance(cause, KeyError) else str(cause)
    return IdiomsparkError(f"{path}: damaged: {detail}. Restore the folder, or build it again")


def pack_strings(strings: list[str]) -> np.ndarray:
    return np.frombuffer("\0".join(strings).encode(), np.uint8)


def unpack_strings(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\0") if len(array) else []
