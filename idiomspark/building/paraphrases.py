"""Makes the built-in paraphrase table, and the settings that the paraphrase methods ship with."""

from dataclasses import asdict, replace
from pathlib import Path

from idiomspark.encoder.base import DEFAULT_ENCODER
from idiomspark.labels.pair_files import read_pairs
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase import methods
from idiomspark.paraphrase.build import PART, definitions_of, refit, write_table
from idiomspark.paraphrase.similarity import Resources
from idiomspark.paraphrase.table import JOB
from idiomspark.records import ParallelMap, serial_map
from idiomspark.storage import runfile
from idiomspark.storage.manifests import write_manifest

# Well above the threshold with the highest F: no paraphrase is better than a wrong one.
THRESHOLD = 0.82
_CREDIT = (
    "Fitted on the 400 development pairs of Pershina, He and Grishman (2015), "
    "Idiom Paraphrases: Seventh Heaven vs Cloud Nine; github.com/masha-p/Idiom_Paraphrases"
)


def build_paraphrase_table(
    folder: Path, parallel_map: ParallelMap = serial_map, encoder: str | None = None
) -> None:
    """Writes the table of the built-in lexicon, and its `run.json`, into `folder`."""
    settings = replace(methods.builtin_settings("best"), threshold=THRESHOLD)
    resources = Resources(None, encoder, parallel_map)
    top = methods.DEFAULT_TOP
    run = write_table(folder, load_lexicon(), "best", settings, top, resources)
    options = {"method": "best", "encoder": DEFAULT_ENCODER, "top": top, "threshold": THRESHOLD}
    (folder / runfile.NAME).write_bytes(
        runfile.render_run(JOB, {"settings": options} | run, [PART])
    )


def fit_paraphrase_settings(paper_data: Path, folder: Path, encoder: str | None = None) -> None:
    """From a copy of the 2015 paper's repository to the settings file in `folder`."""
    lexicon = load_lexicon(paper_data / "idioms_dataset_2432")
    pairs, definitions = read_pairs(paper_data / "development", lexicon), definitions_of(lexicon)[0]
    fitted = {
        method: asdict(refit(method, pairs, definitions, Resources(encoder=encoder)))
        for method in methods.METHODS
    }
    content = {"credit": _CREDIT, "methods": fitted}
    write_manifest(folder / methods.SETTINGS_FILE, methods.FORMAT, methods.VERSION, content)
