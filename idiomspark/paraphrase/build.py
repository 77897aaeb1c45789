"""From a lexicon to the files of a paraphrase table."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.errors import UsageError
from idiomspark.labels import pair_files
from idiomspark.lexicon.entries import Lexicon
from idiomspark.paraphrase.definitions import words_of
from idiomspark.paraphrase.methods import features_of, tune
from idiomspark.paraphrase.neighbours import candidates, with_room
from idiomspark.paraphrase.senses import NumberedSense, SenseScorer, senses_of
from idiomspark.paraphrase.similarity import MethodContext, Settings
from idiomspark.paraphrase.table import SCHEMA, TABLE
from idiomspark.records import Definition

PART = f"{TABLE}/part-00000.parquet"


class Defined(NamedTuple):
    definitions: list[Definition]  # by name, so that the file's order does not matter
    undefined: list[str]


def definitions_of(lexicon: Lexicon) -> Defined:
    """A definition without a word, such as "?", counts as none."""
    found = Defined([], [])
    for entry, words in zip(lexicon, words_of(e.definition or "" for e in lexicon), strict=True):
        if words and entry.definition:
            found.definitions.append(Definition(entry.idiom, entry.definition))
        else:
            found.undefined.append(entry.idiom)
    if not found.definitions:
        raise UsageError(
            f"{lexicon.source}: no entry has a definition, and paraphrases are found by "
            "comparing definitions; add a column named `definition`"
        )
    found.definitions.sort()
    return found


def refit(
    method: str,
    pairs: Sequence[pair_files.Pair],
    definitions: Sequence[Definition],
    context: MethodContext,
    alpha: float | None = None,
) -> Settings:
    """Settings from development pairs. `definitions` are those that idf is counted on too."""
    labels = pair_files.labels_of(pairs, "development")
    texts = pair_files.collection(pairs, () if method == "best" else definitions)
    measured = features_of(method, texts, context).pairs(*pair_files.positions(pairs, texts))
    return tune(method, measured, labels, alpha)


def write_table(
    folder: Path,
    lexicon: Lexicon,
    method: str,
    settings: Settings,
    top: int,
    context: MethodContext,
) -> dict[str, Any]:
    """Writes `PART` into the folder, and returns what `run.json` is to say of it."""
    senses = senses_of(lexicon)
    scorer = SenseScorer(senses, lexicon, method, settings, context)
    pairs = candidates(scorer, settings.threshold, top, context.parallel_map)
    return write_pairs(folder, lexicon, senses, pairs, settings, top)


def write_pairs(
    folder: Path,
    lexicon: Lexicon,
    senses: Sequence[NumberedSense],
    pairs: np.ndarray,
    settings: Settings,
    top: int,
) -> dict[str, Any]:
    """As `write_table`, from pairs of positions in `senses`."""
    definitions, undefined = definitions_of(lexicon)
    kept, crowded_out = with_room(pairs, [numbered.idiom for numbered in senses], top)
    kept["score"][kept["misfit"]] = settings.threshold  # they rank last, and scores fall with rank
    table = _both_directions(senses, kept)
    (folder / TABLE).mkdir(parents=True, exist_ok=True)
    pq.write_table(table, folder / PART, compression="zstd")
    counts = {
        "definitions": len(definitions),
        "senses": len(senses),
        "without_definition": len(undefined),
        "idioms_with_paraphrases": len(table["idiom"].unique()),
        "senses_with_paraphrases": len(np.union1d(kept["left"], kept["right"])),
        "pairs": len(kept),
        "rows": table.num_rows,
        "crowded_out": crowded_out,
    }
    return {
        "fitted": asdict(settings),
        "fingerprints": {"lexicon": lexicon.fingerprint},
        "counts": counts,
        "without_definition": undefined,
    }


def _both_directions(senses: Sequence[NumberedSense], pairs: np.ndarray) -> pa.Table:
    """`pairs` are best first."""
    sides = np.column_stack([pairs["left"], pairs["right"]])
    order = np.argsort(sides.ravel(), kind="stable")
    own, other = sides.ravel()[order], sides[:, ::-1].ravel()[order]
    names = pa.array([numbered.idiom for numbered in senses], pa.string())
    meanings = pa.array([numbered.sense.definition for numbered in senses], pa.string())
    numbers = np.array([numbered.number for numbered in senses])
    columns = {
        "idiom": names.take(own),
        "paraphrase": names.take(other),
        "score": pairs["score"].repeat(2)[order],
        "rank": np.arange(len(own)) - np.searchsorted(own, own) + 1,
        "sense": numbers[own],
        "paraphrase_sense": numbers[other],
        "meaning": meanings.take(own),
    }
    return pa.table(columns, schema=SCHEMA)
