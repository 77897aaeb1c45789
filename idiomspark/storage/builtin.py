"""Where the data that ships inside the package lies."""

import atexit
import shutil
import tempfile
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path


@cache
def data_path(name: str) -> Path:
    """A file or folder of the built-in data, unpacked first if the package is a zip."""
    resource = resources.files("idiomspark") / "data" / name
    if isinstance(resource, Path):
        return resource
    scratch = Path(tempfile.mkdtemp(prefix="idiomspark-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    _unpack(resource, scratch / name)
    return scratch / name


def _unpack(resource: Traversable, target: Path) -> None:
    if resource.is_dir():
        for child in resource.iterdir():
            _unpack(child, target / child.name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(resource.read_bytes())
