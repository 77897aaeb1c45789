"""Fits the discovery job's two scorers on real corpora, with the built-in lexicon as the labels."""

import argparse
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

import numpy as np
import pyarrow as pa

from idiomspark.building.corpus_rows import corpus_hits
from idiomspark.building.training_data import TEST, HoldOut, Row, draw
from idiomspark.classifiers.fast.classifier import extract_all
from idiomspark.classifiers.fast.network import fit_network
from idiomspark.classifiers.folder import load_model
from idiomspark.classifiers.learner import Floats
from idiomspark.classifiers.model import Model
from idiomspark.discovery.candidates import context_measures
from idiomspark.discovery.context import Judge
from idiomspark.discovery.counting import bucket_of
from idiomspark.discovery.known import Known, known_entries, lexicon_pairs
from idiomspark.discovery.measures import VARIANT_MEASURES, Measures, kinship_measures
from idiomspark.discovery.pairs import VERB_NOUN, parts_of
from idiomspark.discovery.scoring import SCORE, SHORTLIST, Scorer, fit_scorer
from idiomspark.discovery.totals import Totals
from idiomspark.discovery.words import Words
from idiomspark.jobs.discover_passes import PassSettings, gather
from idiomspark.lexicon.entries import VERB_NOUN as VERB_NOUN_KIND
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.pipeline.discovering import DEALT_USES
from idiomspark.storage.builtin import data_path

FOLDS = 4
_NETWORK_ROWS = 40_000
_EVERY_PAIR = 1_000_000
_Value = TypeVar("_Value")


class Evidence(NamedTuple):
    """Row i of each field is about one pair. No verdict is by a network that saw its idiom."""

    counts: pa.Table
    measures: Measures  # those of the counts and the variants
    judged: pa.Table


class Fitted(NamedTuple):
    scorers: dict[str, Scorer]
    measures: Measures  # all that `score` is given
    known: list[Known | None]
    held_out: Floats  # each candidate's logit by a network that was not fitted on it


def hidden_idioms(lexicon: Lexicon) -> set[str]:
    """A fifth of the verb-noun idioms, which the benchmark looks for."""
    names = (entry.idiom for entry in lexicon if entry.kind == VERB_NOUN_KIND)
    return {name for name in names if crc32(name.encode()) % 5 == 0}


def without_hidden(lexicon: Lexicon, words: Words) -> Lexicon:
    """Any other entry that has a hidden one's verb and noun goes too."""
    hidden, pairs = hidden_idioms(lexicon), lexicon_pairs(lexicon, words)
    is_hidden = np.array([entry.idiom in hidden for entry in lexicon])
    theirs = pairs.pair[is_hidden[pairs.phrase] & (parts_of(pairs.pair).shape == VERB_NOUN)]
    is_hidden[pairs.phrase[np.isin(pairs.pair, theirs)]] = True
    return Lexicon(entry for entry, gone in zip(lexicon, is_hidden, strict=True) if not gone)


def judge_unseen(
    uses: pa.Table, rows: Sequence[Row], lexicon: Lexicon, model: Model, words: Words
) -> pa.Table:
    """Judges each fold of the pairs with a network fitted on the idioms that have none of them."""
    numbers = {entry.idiom: number for number, entry in enumerate(lexicon)}
    rows = draw([r for r in rows if r.split != TEST and r.use.idiom in numbers], _NETWORK_ROWS)
    entries = np.array([numbers[row.use.idiom] for row in rows])
    labels, idf = np.array([row.idiomatic for row in rows]), model.fast.arrays["idf"]
    inputs = extract_all([row.example for row in rows], model.vectors, idf).dense
    pairs, folds = lexicon_pairs(lexicon, words), bucket_of(uses["pair"].to_numpy(), FOLDS)
    tables = []
    for fold in range(FOLDS):
        kept = ~np.isin(entries, pairs.phrase[bucket_of(pairs.pair, FOLDS) == fold])
        network, _ = fit_network(inputs[kept], labels[kept], np.zeros(kept.sum(), int))
        tables.append(Judge(words, model.vectors, network, idf)(uses.filter(folds == fold)))
    return pa.concat_tables(tables).sort_by("pair")


def evidence_of(arguments: argparse.Namespace, words: Words) -> Evidence:
    """The hidden idioms are kept from all four networks, so that the benchmark can share them."""
    lexicon, model, work = load_lexicon(), load_model(arguments.model), arguments.work

    def counted() -> tuple[pa.Table, Measures, pa.Table]:
        settings = PassSettings(input=arguments.corpora, max_candidates=_EVERY_PAIR)
        found = gather(settings, words, model.vectors, _by_frequency, pa.table, DEALT_USES)
        return found.counts, found.measures, found.of_uses

    def labelled() -> list[Row]:
        from idiomspark.building.rebuild import all_rows  # it imports PyTorch

        hits = corpus_hits(arguments.corpora, lexicon)
        return all_rows(arguments.magpie, hits, lexicon, HoldOut.of_files([], lexicon))

    def judged() -> pa.Table:
        rows = _cached(work / "rows.pickle", labelled)
        return judge_unseen(uses, rows, without_hidden(lexicon, words), model, words)

    counts, measures, uses = _cached(work / "counted.pickle", counted)
    return Evidence(counts, measures, _cached(work / "judged.pickle", judged))


def fit(evidence: Evidence, lexicon: Lexicon, words: Words) -> Fitted:
    """A candidate is an idiom if an entry has both its words, and is left out if one has one."""
    pairs, known = (
        evidence.counts["pair"].to_numpy(),
        known_entries(evidence.judged, Matcher(lexicon)),
    )
    kinship = kinship_measures(pairs, lexicon_pairs(lexicon, words))
    measures = evidence.measures | context_measures(evidence.judged) | kinship
    kept = np.array([entry is None or entry.is_whole for entry in known])
    is_idiom = np.array([entry is not None for entry in known])[kept]

    def fit_on(names: Sequence[str]) -> tuple[Scorer, Floats]:
        chosen = {name: measures[name][kept] for name in names}
        return fit_scorer(chosen, is_idiom, bucket_of(pairs[kept], FOLDS))

    shortlist, _ = fit_on([name for name in evidence.measures if name not in VARIANT_MEASURES])
    score, of_kept = fit_on([*measures])
    held_out = score.logits(measures)
    held_out[kept] = of_kept
    return Fitted({SHORTLIST: shortlist, SCORE: score}, measures, known, held_out)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--magpie", type=Path, required=True, help="MAGPIE as a labels file")
    add("--corpora", nargs="+", required=True, help="real text, some tens of millions of words")
    add("--model", help="for its word vectors and idf (default: the built-in model)")
    purpose = "counts and verdicts; remove it to start afresh (default: out/discovery-work)"
    add("--work", type=Path, default=Path("out/discovery-work"), help=purpose)


def _by_frequency(_: Totals, counts: pa.Table) -> Floats:
    return counts["frequency"].to_numpy().astype(float)


def _cached(path: Path, make: Callable[[], _Value]) -> _Value:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".tmp").write_bytes(pickle.dumps(make()))
        path.with_suffix(".tmp").rename(path)
    value: _Value = pickle.loads(path.read_bytes())
    return value


def main() -> None:
    parser = argparse.ArgumentParser("python -m idiomspark.building.discovery", description=__doc__)
    add_arguments(parser)
    parser.add_argument("--output", type=Path, default=data_path("discovery"))
    arguments, words = parser.parse_args(), Words()
    for name, scorer in fit(evidence_of(arguments, words), load_lexicon(), words).scorers.items():
        scorer.save(arguments.output, name)


if __name__ == "__main__":
    main()
