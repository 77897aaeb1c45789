"""Tells how far a long job is: a bar on a terminal, plain lines elsewhere."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_SECONDS_ON_TERMINAL, _SECONDS_IN_LOG = 1.0, 5.0
_LOG_LINE = "idiomspark: {percentage:.0f}% done, {rate_fmt}, {remaining} left"


@contextmanager
def reporting(done: Callable[[], int], total: int) -> Iterator[None]:
    """`done` gives how many of the `total` bytes are scanned, those of an earlier run included."""
    terminal, finished = sys.stderr.isatty(), threading.Event()
    bar = tqdm(
        total=total,
        initial=done(),
        unit="B",
        unit_scale=True,
        smoothing=0,
        leave=False,
        bar_format=None if terminal else _LOG_LINE,
        delay=_SECONDS_ON_TERMINAL if terminal else float("inf"),  # a log gets no redrawn line
    )

    def report() -> None:
        while not finished.wait(_SECONDS_ON_TERMINAL if terminal else _SECONDS_IN_LOG):
            step = min(done(), total) - bar.n
            bar.update(step)
            if step and not terminal:
                print(bar, file=sys.stderr, flush=True)

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        bar.close()
