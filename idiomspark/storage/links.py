"""The local file system as a corpus is listed. By itself, fsspec passes over linked folders and
those that it may not read, which would lose texts without a word."""

import os
from pathlib import Path
from typing import Any

from fsspec.implementations.local import LocalFileSystem


class FollowingLinks(LocalFileSystem):
    """What cannot be reached is listed as of type "other", with an "error"."""

    def info(self, path: Any, **_: Any) -> dict[str, Any]:
        if isinstance(path, os.DirEntry) and path.is_symlink():
            path = path.path  # a link that is given by name is followed
        try:
            return super().info(path)
        except OSError as error:
            if not os.path.lexists(path):
                raise
            return self._unreachable(path, error)

    def ls(self, path: str, **_: Any) -> list[dict[str, Any]]:
        try:
            entries = super().ls(path, detail=True)
        except PermissionError as error:
            return [self._unreachable(path, error)]
        return [e for e in entries if not (e.get("islink") and _leads_back(Path(e["name"])))]

    def _unreachable(self, path: Any, error: OSError) -> dict[str, Any]:
        name = self._strip_protocol(os.fspath(path))
        return {"name": name, "type": "other", "size": 0, "error": error.strerror}


def _leads_back(link: Path) -> bool:
    return link.is_dir() and any(map(link.samefile, link.parents))
