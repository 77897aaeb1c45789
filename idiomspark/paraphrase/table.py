"""The paraphrase table that `build_paraphrases` writes and the main job joins."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.storage import runfile
from idiomspark.storage.builtin import data_path
from idiomspark.storage.manifests import damaged
from idiomspark.storage.stores import open_store

JOB, TABLE = "build_paraphrases", "paraphrases"
SCHEMA = pa.schema(
    [
        ("idiom", pa.string()),
        ("paraphrase", pa.string()),
        ("score", pa.float64()),
        ("rank", pa.int32()),
    ]
)


def load_paraphrases(path: str | Path | None = None) -> dict[str, list[tuple[str, float]]]:
    """Each idiom's paraphrases, best first, from the job's output or the built-in table."""
    folder = Path(path).expanduser() if path else data_path("paraphrases")
    if folder.name == TABLE and not (folder / runfile.NAME).exists() and folder.is_dir():
        folder = folder.parent  # the table itself was named
    rows: list[tuple] = []
    for name in runfile.table_files(runfile.read_run(open_store(folder), JOB), TABLE):
        try:
            table = pq.ParquetFile(folder / name).read()
            rows += zip(*(table[column].to_pylist() for column in SCHEMA.names), strict=True)
        except (pa.ArrowException, OSError, KeyError) as error:
            raise damaged(folder / name, error) from None
    folded: dict[str, list[tuple[str, float]]] = {}
    for idiom, paraphrase, score, _ in sorted(rows, key=lambda row: row[3]):
        folded.setdefault(idiom, []).append((paraphrase, score))
    return folded
