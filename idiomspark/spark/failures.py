"""Turns a failure or an interruption in Spark into a line that names its cause."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from idiomspark.errors import IdiomsparkError

_KILLED_WORKER = re.compile(
    r"Python worker exited unexpectedly|Connection reset|Broken pipe|EOFException"
)


@contextmanager
def plain_failures() -> Iterator[None]:
    from py4j.protocol import Py4JError, Py4JJavaError

    def is_not_py4js(record: logging.LogRecord) -> bool:
        return "py4j" not in record.pathname

    logging.root.addFilter(is_not_py4js)  # it logs a traceback there for Ctrl-C
    try:
        yield
    except Py4JJavaError as error:
        cause = _cause(str(error.java_exception.getMessage()))
        raise IdiomsparkError(f"Spark stopped the job: {cause}") from error
    except Py4JError as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # py4j tripped over it
            raise KeyboardInterrupt from None
        raise IdiomsparkError(f"Spark's JVM has stopped answering: {error}") from error
    finally:
        logging.root.removeFilter(is_not_py4js)


def _cause(message: str) -> str:
    """The last line of a task's Python traceback, or else the JVM's own message."""
    raised = re.findall(r"^[\w.]+(?:Error|Exception): (.+)$", message, re.MULTILINE)
    if "Traceback" in message and raised:
        return raised[-1]
    first_line = message.partition("\n")[0]
    if _KILLED_WORKER.search(first_line):
        return (
            "a Python worker was killed at every attempt, most often for want of memory. "
            "Allow 1 GB for each core, or use fewer cores"
        )
    return first_line
