"""A folder on any storage, with the few operations that publishing needs."""

import os
import posixpath
import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from idiomspark.storage.filesystems import Place, StorageOptions, is_remote, local_path, resolve

# These have no folders, and show an upload only once it is complete. Elsewhere, on Azure too, a
# file exists while it is written, and so is renamed into place.
_WHOLE_UPLOADS = ("s3", "gcs")


@dataclass(frozen=True)
class Store:
    """Names are relative, with "/" between their parts."""

    location: str  # an absolute path, or a URI
    storage: StorageOptions = field(default_factory=StorageOptions)
    # Set for storage that only the driver reaches. Any other store can be sent to a task.
    driver_system: object = None

    @property
    def is_local(self) -> bool:
        return not is_remote(self.location)

    def place(self, name: str = "") -> Place:
        location = f"{self.location}/{name}" if name else self.location
        if self.driver_system:
            return Place(self.driver_system, location)
        return resolve(location, self.storage)

    def child(self, name: str) -> "Store":
        return replace(self, location=f"{self.location}/{name}")

    def sibling(self, name: str) -> "Store":
        return replace(self, location=f"{os.path.dirname(self.location).rstrip('/')}/{name}")

    def exists(self) -> bool:
        """On remote storage an empty folder does not count."""
        if self.is_local:
            return os.path.exists(self.location)
        return self.has("") or bool(self.names())

    def has(self, name: str) -> bool:
        place = self.place(name)
        try:
            return bool(place.system.info(place.path)["type"] == "file")
        except (FileNotFoundError, NotADirectoryError):
            return False

    def names(self) -> list[str]:
        """All files below the folder. A link counts as a file."""
        place = self.place()
        root = f"{place.path}/"
        return [p.removeprefix(root) for p in place.system.find(place.path) if p.startswith(root)]

    def read(self, name: str) -> bytes | None:
        place = self.place(name)
        with suppress(FileNotFoundError):
            return place.system.cat_file(place.path) if self.has(name) else None
        return None

    def make_folder(self, name: str = "") -> None:
        place = self.place(name)
        if place.system.protocol not in _WHOLE_UPLOADS:
            place.system.makedirs(place.path, exist_ok=True)

    def write(self, name: str, data: bytes, *, make_folder: bool = True) -> None:
        """The file appears whole or not at all."""
        if make_folder:
            self.make_folder(posixpath.dirname(name))
        place = self.place(name)
        if place.system.protocol in _WHOLE_UPLOADS:
            place.system.pipe_file(place.path, data)
        else:
            draft = f"{place.path}.{uuid.uuid4().hex}.tmp"
            place.system.pipe_file(draft, data)
            place.system.mv(draft, place.path)

    def move(self, name: str, target: "Store", new_name: str | None = None) -> None:
        target.make_folder(posixpath.dirname(new_name or name))
        place = self.place(name)
        place.system.mv(place.path, target.place(new_name or name).path)

    def remove(self, name: str) -> None:
        place = self.place(name)
        with suppress(FileNotFoundError):
            place.system.rm_file(place.path)

    def clear(self) -> None:
        """Removes the folder, if it is there."""
        place = self.place()
        with suppress(FileNotFoundError):
            place.system.rm(place.path, recursive=True)


def open_store(location: str | Path, storage: StorageOptions | None = None) -> Store:
    location, storage = os.fspath(location), storage or StorageOptions()
    if (path := local_path(location)) is not None:
        return Store(os.path.realpath(path), storage)
    resolve(location, storage)  # fails now if this kind of storage cannot be reached
    return Store(location.rstrip("/"), storage)
