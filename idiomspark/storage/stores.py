"""A folder on some storage, with the few operations that publishing needs."""

import os
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from idiomspark.storage.filesystems import StorageOptions, local_path, resolve


class Store(Protocol):
    """Names are relative, with "/" between their parts. A store can be sent to a task."""

    @property
    def location(self) -> str: ...

    def sibling(self, name: str) -> "Store": ...

    def exists(self) -> bool: ...

    def names(self) -> list[str]:
        """All files below the folder."""

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes) -> None:
        """The file appears whole or not at all."""

    def move(self, name: str, target: "Store") -> None: ...

    def remove(self, name: str) -> None: ...

    def clear(self) -> None:
        """Removes the folder, if it is there."""


def open_store(location: str, storage: StorageOptions) -> Store:
    if (path := local_path(location)) is not None:
        return LocalStore(Path(path).resolve())
    resolve(location, storage)  # fails now if Arrow cannot reach this kind of storage
    return ArrowStore(location.rstrip("/"), storage)


@dataclass(frozen=True)
class LocalStore:
    path: Path

    @property
    def location(self) -> str:
        return str(self.path)

    def sibling(self, name: str) -> "LocalStore":
        return LocalStore(self.path.with_name(name))

    def exists(self) -> bool:
        return self.path.exists()

    def names(self) -> list[str]:
        files = (path for path in self.path.rglob("*") if path.is_symlink() or not path.is_dir())
        return [path.relative_to(self.path).as_posix() for path in files]

    def read(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).is_file() else None

    def write(self, name: str, data: bytes) -> None:
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        draft.write_bytes(data)
        os.replace(draft, target)

    def move(self, name: str, target: Store) -> None:
        Path(target.location, name).parent.mkdir(parents=True, exist_ok=True)
        os.replace(self.path / name, Path(target.location, name))

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def clear(self) -> None:
        if self.exists():
            shutil.rmtree(self.path)


@dataclass(frozen=True)
class ArrowStore:
    """S3, and whatever else Arrow's file systems reach."""

    location: str
    storage: StorageOptions

    def sibling(self, name: str) -> "ArrowStore":
        return ArrowStore(f"{self.location.rpartition('/')[0]}/{name}", self.storage)

    def exists(self) -> bool:
        system, root = resolve(self.location, self.storage)
        return bool(system.get_file_info(root).is_file or self.names())

    def names(self) -> list[str]:
        from pyarrow.fs import FileSelector

        system, root = resolve(self.location, self.storage)
        found = system.get_file_info(FileSelector(root, allow_not_found=True, recursive=True))
        return [info.path[len(root) + 1 :] for info in found if info.is_file]

    def read(self, name: str) -> bytes | None:
        system, root = resolve(self.location, self.storage)
        try:
            with system.open_input_file(f"{root}/{name}") as file:
                return bytes(file.read())
        except FileNotFoundError:
            return None

    def write(self, name: str, data: bytes) -> None:
        system, root = resolve(self.location, self.storage)
        target = f"{root}/{name}"
        # An object store shows an upload only once it is complete; HDFS needs a rename.
        draft = f"{target}.{uuid.uuid4().hex}.tmp" if system.type_name == "hdfs" else target
        with system.open_output_stream(draft, compression=None) as file:
            file.write(data)
        if draft != target:
            system.move(draft, target)

    def move(self, name: str, target: Store) -> None:
        system, root = resolve(self.location, self.storage)
        destination = f"{resolve(target.location, self.storage)[1]}/{name}"
        if system.type_name == "hdfs":
            system.create_dir(destination.rpartition("/")[0])
        system.move(f"{root}/{name}", destination)

    def remove(self, name: str) -> None:
        system, root = resolve(self.location, self.storage)
        with suppress(FileNotFoundError):
            system.delete_file(f"{root}/{name}")

    def clear(self) -> None:
        system, root = resolve(self.location, self.storage)
        with suppress(FileNotFoundError):
            system.delete_dir(root)
