"""From a lexicon to the files of a paraphrase table."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from idiomspark.errors import UsageError
from idiomspark.labels import pair_files
from idiomspark.lexicon.entries import Lexicon
from idiomspark.paraphrase.definitions import words_of
from idiomspark.paraphrase.methods import features_of, tune
from idiomspark.paraphrase.neighbours import nearest
from idiomspark.paraphrase.similarity import Resources, Settings
from idiomspark.paraphrase.table import TABLE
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
    resources: Resources,
    alpha: float | None = None,
) -> Settings:
    """Settings from development pairs. `definitions` are those that idf is counted on too."""
    labels = pair_files.labels_of(pairs, "development")
    texts = pair_files.collection(pairs, () if method == "best" else definitions)
    measured = features_of(method, texts, resources).pairs(*pair_files.positions(pairs, texts))
    return tune(method, measured, labels, alpha)


def write_table(
    folder: Path, lexicon: Lexicon, method: str, settings: Settings, top: int, resources: Resources
) -> dict[str, Any]:
    """Writes `PART` into the folder, and returns what `run.json` is to say of it."""
    definitions, undefined = definitions_of(lexicon)
    features = features_of(method, definitions, resources)
    names = [definition.idiom for definition in definitions]
    table, crowded_out = nearest(names, features, settings, top, resources.parallel_map)
    (folder / TABLE).mkdir(parents=True, exist_ok=True)
    pq.write_table(table, folder / PART)
    counts = {
        "definitions": len(definitions),
        "without_definition": len(undefined),
        "idioms_with_paraphrases": len(table["idiom"].unique()),
        "pairs": table.num_rows // 2,
        "rows": table.num_rows,
        "crowded_out": crowded_out,
    }
    return {
        "fitted": asdict(settings),
        "fingerprints": {"lexicon": lexicon.fingerprint},
        "counts": counts,
        "without_definition": undefined,
    }
