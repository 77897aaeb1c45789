"""The main job's settings, and which of them shape its rows."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from idiomspark.corpus import ReadOptions
from idiomspark.errors import UsageError
from idiomspark.jobs.classify_inputs import EarlierOutput
from idiomspark.jobs.settings import CorpusSettings
from idiomspark.pipeline.resources import Resources
from idiomspark.pipeline.schema import TABLES

# The options that say how a file's bytes become documents.
_READING = [f.name for f in fields(ReadOptions) if f.name not in ("storage", "exclude")]


@dataclass(frozen=True, kw_only=True)
class ClassifySettings(CorpusSettings):
    lexicon: str | None = None
    add_lexicon: Sequence[str] = ()
    idiom: Sequence[str] = ()
    kind: str | None = None
    model: str | None = None
    method: str | None = None
    encoder: str | None = None
    paraphrases: str | None = None
    reclassify: str | None = None
    no_text: bool = False
    resume: bool = False
    append: bool = False
    task_bytes: int = 128 << 20


def check_call(settings: ClassifySettings) -> None:
    if settings.reclassify and (
        settings.input or settings.exclude or settings.idiom or settings.kind or settings.append
    ):
        raise UsageError(
            "--reclassify keeps the earlier rows; "
            "leave out --input, --exclude, --idiom, --kind and --append"
        )
    if settings.append and settings.overwrite:
        raise UsageError("--append keeps an output and --overwrite replaces it; give one of them")
    if settings.append and not settings.input:
        raise UsageError("--append needs --input")


def carried_over(settings: ClassifySettings, earlier: EarlierOutput | None) -> ClassifySettings:
    """--reclassify takes the earlier run's idioms and paraphrases, unless it is given others.
    Their paths are made absolute, so that it can find them again."""
    before = earlier.run["settings"] if earlier else {}
    if earlier and "recipe" in earlier.run and not settings.lexicon:
        settings = replace(settings, idiom=before["idiom"] or (), kind=before["kind"])

    def absolute(path: str) -> str:
        return path if "://" in path else os.path.abspath(os.path.expanduser(path))

    lexicon = settings.lexicon or before.get("lexicon")
    paraphrases = settings.paraphrases or before.get("paraphrases")
    added = settings.add_lexicon or before.get("add_lexicon") or ()
    return replace(
        settings,
        lexicon=lexicon and absolute(lexicon),
        add_lexicon=[*map(absolute, added)],
        paraphrases=paraphrases and absolute(paraphrases),
    )


def recipe_of(
    settings: ClassifySettings, resources: Resources, scanned: EarlierOutput | None
) -> dict[str, Any]:
    """All that shapes the rows, but for the inputs. Rows of one output share one recipe."""
    reading = {f"--{name.replace('_', '-')}": getattr(settings, name) for name in _READING}
    recipe = resources.fingerprints | {
        "method": resources.annotator.method,
        "columns": {name: schema.names for name, schema in TABLES.items()},
        "--no-text": settings.no_text,
        **reading,
    }
    if scanned:  # what was found stays as the earlier run found it
        earlier = scanned.run.get("recipe", {})
        recipe |= {name: earlier.get(name) for name in ("lexicon", *reading)}
    return recipe
