"""How well discovery ranks idioms that it was never fitted on, beside the older measures."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from tabulate import tabulate

from idiomspark.building import discovery as building
from idiomspark.building.discovery import Evidence, Fitted
from idiomspark.classifiers.learner import Floats
from idiomspark.discovery.fixedness import overall_fixedness
from idiomspark.discovery.known import known_entries, pairs_in
from idiomspark.discovery.pairs import VERB_NOUN, parts_of
from idiomspark.discovery.scoring import SCORE, SHORTLIST
from idiomspark.discovery.words import Words
from idiomspark.jobs.discover_passes import PassSettings
from idiomspark.lexicon.entries import Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.matcher import Matcher
from idiomspark.text.english.morphology import lemma_of
from idiomspark.text.english.wordclasses import is_content
from idiomspark.text.tokens import split_words

_RETURNED, _TOP = 500, 200
_SLOTS = {"someone", "somebody", "something", "one"}


def rankings(fitted: Fitted, score: Floats, chosen: np.ndarray) -> dict[str, np.ndarray]:
    """The `chosen` candidates, best first by each measure. `score` has the job's shortlist too."""
    measures = fitted.measures
    promise = fitted.scorers[SHORTLIST].logits(measures)
    score = score.copy()
    score[np.argsort(-promise)[PassSettings.max_candidates :]] = -np.inf
    lexical, syntactic = (measures[f"{k}_fixedness"][chosen] for k in ("lexical", "syntactic"))
    values = {
        "frequency": measures["log_frequency"][chosen],
        "PMI": measures["pmi"][chosen],
        "lexical fixedness": lexical,
        "syntactic fixedness": syntactic,
        "overall fixedness": overall_fixedness(lexical, syntactic),
        "projection": -measures["projection"][chosen],
        "verdict": measures["verdict"][chosen],
        "score": score[chosen],
    }
    return {name: chosen[np.argsort(-each, kind="stable")] for name, each in values.items()}


def listed_in(phrases: list[str], evidence: Evidence, words: Words) -> np.ndarray:
    """Whether a phrase has the candidate's pair, and no content word that its form lacks."""

    def content(texts: list[str]) -> list[set[str]]:
        kept = ([w for w in tokens if is_content(w)] for tokens in split_words(texts))
        return [set(map(lemma_of, tokens)) - _SLOTS for tokens in kept]

    found, needed = pairs_in(phrases, words), content(phrases)
    by_pair = defaultdict(list)
    for phrase, pair in zip(found.phrase.tolist(), found.pair.tolist(), strict=True):
        by_pair[pair].append(needed[phrase])
    forms = content([form["text"] for form in evidence.judged["form"].to_pylist()])
    candidates = zip(evidence.counts["pair"].to_pylist(), forms, strict=True)
    return np.array([any(own <= form for own in by_pair[pair]) for pair, form in candidates])


def report(evidence: Evidence, lexicon: Lexicon, headwords: list[str], words: Words) -> None:
    is_verb_noun = parts_of(evidence.counts["pair"].to_numpy()).shape == VERB_NOUN
    fitted = building.fit(evidence, building.without_hidden(lexicon, words), words)
    hidden = building.hidden_idioms(lexicon)
    only_hidden = Matcher(Lexicon(entry for entry in lexicon if entry.idiom in hidden))
    names = [
        k.idiom if k and k.is_whole else "" for k in known_entries(evidence.judged, only_hidden)
    ]
    wordings = [form for entry in lexicon for form in (entry.idiom, *entry.alternatives)]
    in_headwords, in_lexicon = (listed_in(p, evidence, words) for p in (headwords, wordings))
    in_either = in_headwords | in_lexicon

    def returned(order: np.ndarray) -> int:
        return len({names[candidate] for candidate in order.tolist()} - {""})

    every = np.flatnonzero(is_verb_noun)
    new = np.flatnonzero(is_verb_noun & [entry is None for entry in fitted.known])
    of_new = rankings(fitted, fitted.scorers[SCORE].logits(fitted.measures), new)
    table = [
        [name, returned(of_new[name][:_RETURNED]), returned(order[:_RETURNED])]
        + [listed[order[:_TOP]].mean() for listed in (in_either, in_lexicon, in_headwords)]
        for name, order in rankings(fitted, fitted.held_out, every).items()
    ]
    whole = [listed[every].mean() for listed in (in_either, in_lexicon, in_headwords)]
    table.append(["all candidates", returned(new), returned(every), *whole])
    print(f"{len(is_verb_noun):,} pairs, {len(every):,} of them verb-noun; {len(hidden)} hidden")
    headers = ["ranked by", f"hidden in top {_RETURNED} new", f"in top {_RETURNED} of all"]
    headers += [f"top {_TOP} in a dictionary", "in the lexicon", "in the headwords"]
    print(tabulate(table, headers, "github", floatfmt=".3f"))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.discovery", description=__doc__)
    building.add_arguments(parser)
    parser.add_argument("--headwords", type=Path, required=True, help="a dictionary's, one a line")
    arguments, words = parser.parse_args(), Words()
    headwords = arguments.headwords.read_text("utf-8").splitlines()
    report(building.evidence_of(arguments, words), load_lexicon(), headwords, words)


if __name__ == "__main__":
    main()
