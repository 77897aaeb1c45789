"""A stand-in for object storage, for tests that need no server."""

from pyarrow import fs

from idiomspark.storage import remote


def serve_as_s3(folder, monkeypatch):
    """In this process, s3://NAME is the folder NAME inside `folder`."""
    system = remote.ArrowSystem(fs.SubTreeFileSystem(str(folder), fs.LocalFileSystem()))
    monkeypatch.setattr(remote, "_s3", lambda *_: system)
