"""Keeps two runs out of one staging area."""

import os
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress

from idiomspark.errors import IdiomsparkError, UsageError
from idiomspark.storage.stores import Store

LEASE = "_work/lease"
_RENEWAL_SECONDS = 4.0
_MISSED_RENEWALS = 5  # after so many, the holder is taken for dead


class Lock:
    """The operating system's lock on the folder where there is one, and elsewhere a lease: a file
    that its holder keeps rewriting. Raises UsageError if another run has either."""

    def __init__(self, staging: Store, output: str) -> None:
        self._staging = staging
        self._refusal = f"another run is writing {output}"
        self._descriptor: int | None = None
        self._holder = uuid.uuid4().hex.encode()
        self._released = threading.Event()
        self._renewing = threading.Thread(target=self._renew, daemon=True)
        if not (staging.is_local and os.name == "posix" and self._lock_folder()):
            self._take_lease()

    def is_held(self) -> bool:
        """A lease is lost if its holder stalls, or if two runs take it in the same instant."""
        if self._descriptor is not None:
            return True
        return (self._staging.read(LEASE) or b"").startswith(self._holder)

    def release(self, tidy: Callable[[], None]) -> None:
        """`tidy` is the last thing done under the lock. It may remove the staging area."""
        self._released.set()
        try:
            if self._descriptor is None:
                self._renewing.join()
            if self.is_held():
                tidy()
                self._staging.remove(LEASE)
        finally:
            if self._descriptor is not None:
                os.close(self._descriptor)

    def _lock_folder(self) -> bool:
        import fcntl

        descriptor = os.open(self._staging.location, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A run that has just ended has removed the folder that was opened.
            if not os.path.samestat(os.fstat(descriptor), os.stat(self._staging.location)):
                raise FileNotFoundError
        except OSError as error:
            os.close(descriptor)
            if isinstance(error, BlockingIOError | FileNotFoundError):
                raise UsageError(self._refusal) from None
            return False  # some network file systems have no locks
        self._descriptor = descriptor
        return True

    def _take_lease(self) -> None:
        """Watches an earlier lease for a sign of life, so that no two clocks need to agree."""
        if earlier := self._staging.read(LEASE):
            for _ in range(_MISSED_RENEWALS):
                time.sleep(_RENEWAL_SECONDS)
                if self._staging.read(LEASE) != earlier:
                    raise UsageError(self._refusal)
        self._sign()
        self._renewing.start()

    def _sign(self) -> None:
        self._staging.write(LEASE, b"%b %d" % (self._holder, time.monotonic_ns()))

    def _renew(self) -> None:
        while not self._released.wait(_RENEWAL_SECONDS):
            with suppress(OSError, IdiomsparkError):  # the next renewal may get through
                if not self.is_held():
                    return
                self._sign()
