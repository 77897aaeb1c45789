"""Which files below an input are not read: those of `--exclude`, and tools' working folders."""

import glob
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from idiomspark.records import Reject
from idiomspark.storage.decoding import printable
from idiomspark.storage.filesystems import local_path

EXCLUDED, SKIPPED = "excluded", "skipped"  # kinds of reject
# They hold second copies of the data: those of version control (git's LFS included), Hugging Face,
# Hadoop, Spark, Jupyter and this program.
_WORKING_FOLDER = re.compile(
    r"/(\.git|\.svn|\.hg|\.dvc|\.cache|_temporary|\.spark-staging-[^/]+|_spark_metadata"
    r"|\.ipynb_checkpoints|\.[^/]+\.(?:partial|replaced))(?=/)"
)
# Delta's, Hudi's and Iceberg's record of which files make up a table now.
_TABLE_LOG = re.compile(r"/(?:_delta_log|\.hoodie)(?=/)|/metadata(?=/[^/]+\.metadata\.json$)")
_TABLE_REASON = (
    "not a corpus file: the log of a Delta, Hudi or Iceberg table. Rows that the table has deleted "
    "or rewritten are read too; to avoid that, load it with Spark and use classify_dataframe"
)


class Exclusion:
    """A pattern fits the end of a file's or folder's path, so `*.md` and `raw/old` fit anywhere."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        self._patterns = {pattern: _compiled(pattern) for pattern in patterns}

    @staticmethod
    @lru_cache(maxsize=4)
    def of(patterns: tuple[str, ...]) -> "Exclusion":
        return Exclusion(patterns)

    def reject(self, path: str, top: str, pattern: str = "") -> Reject | None:
        """Names the file, or the folder that takes it out. Only what is below `top` is judged, so
        that a corpus may lie in ~/.cache. `pattern` is the input's glob below `top`, if any."""
        start = len(top.rstrip("/"))
        for folder in _WORKING_FOLDER.finditer(path, start):
            if folder[1] not in pattern.split("/"):
                reason = f"{SKIPPED}: a tool's working folder; to read it, name what is inside it"
                return Reject(printable(path[: folder.end()]), None, reason)
        for unwanted, expression in self._patterns.items():
            for end in re.finditer("!?/|$", path[start + 1 :]):
                if expression.match(part := path[: start + 1 + end.start()]):
                    return Reject(printable(part), None, _reason(unwanted))
        if log := _TABLE_LOG.search(path, start):
            return Reject(printable(path[: log.end()]), None, _TABLE_REASON)
        return None


def idle_patterns(patterns: Sequence[str], rejects: Sequence[Reject]) -> list[str]:
    """A warning for each pattern that took nothing out."""
    reasons = {reject.reason for reject in rejects}
    return [f"--exclude {p} left nothing out" for p in patterns if _reason(p) not in reasons]


def _reason(pattern: str) -> str:
    return f"{EXCLUDED}: fits --exclude {printable(pattern)}"


def plain_stars(pattern: str) -> str:
    """As in a shell, `a**b` is `a*b`. fsspec would refuse it."""
    return "/".join(p if p == "**" else re.sub(r"\*+", "*", p) for p in pattern.split("/"))


def _compiled(pattern: str) -> re.Pattern[str]:
    from fsspec.utils import glob_translate

    pattern = plain_stars(pattern.rstrip("/"))
    whole = Path(path).as_posix() if (path := local_path(pattern)) else pattern
    # A shell may have expanded the pattern to names with brackets, which are meant as they stand.
    forms = [f"**/{pattern}", f"**/{glob.escape(pattern)}", whole, glob.escape(whole)]
    return re.compile("|".join(map(glob_translate, forms)))
