"""Finds idioms by meaning, with word vectors alone."""

from collections import Counter

import numpy as np

from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.paraphrase.definitions import idf, words_of
from idiomspark.paraphrase.similarity import unit_rows
from idiomspark.text.english.wordlists import is_light, is_negated
from idiomspark.vectors.table import Vectors

_LIGHT_WEIGHT = 0.2
_SHARES = 0.4, 0.4, 0.2  # whole meaning; query found in the definition; definition in the query
_OTHER_POLARITY = 0.8
_LEAST_SCORE = 0.25


def search(
    query: str, lexicon: Lexicon, vectors: Vectors, top: int = 10
) -> list[tuple[Entry, float]]:
    """The entries whose definitions are nearest to `query`, best first, with scores up to 1.

    An entry without a definition is judged by its name. Unrelated entries are left out.
    """
    senses = [(e, sense) for e in lexicon for sense in (e.definition or e.idiom).split(";")]
    asked, *texts = words_of([query, *(sense for _, sense in senses)])
    entries = [entry for (entry, _), words in zip(senses, texts, strict=True) if words]
    if not asked or not entries:
        return []
    texts = [words for words in texts if words]
    scores = _scores(asked, texts, vectors)
    scores[np.array([is_negated(words) for words in texts]) != is_negated(asked)] *= _OTHER_POLARITY
    found: dict[Entry, float] = {}
    for index in np.argsort(-scores, kind="stable"):
        if len(found) >= top or scores[index] < _LEAST_SCORE:
            break
        found.setdefault(entries[index], round(float(scores[index]), 3))
    return list(found.items())


def _scores(asked: list[str], texts: list[list[str]], vectors: Vectors) -> np.ndarray:
    frequencies = Counter(word for words in [asked, *texts] for word in dict.fromkeys(words))
    column = {word: index for index, word in enumerate(frequencies)}
    weights = np.sqrt(idf(len(texts) + 1, np.array(list(frequencies.values()))))
    weights[[is_light(word) for word in column]] *= _LIGHT_WEIGHT
    matrix = unit_rows(vectors.matrix[vectors.rows(list(column))])
    query = np.array([column[word] for word in asked])
    tokens = np.array([column[word] for words in texts for word in words])
    starts = np.cumsum([0, *map(len, texts[:-1])])

    weighted = matrix * weights[:, None].astype(np.float32)
    meanings = unit_rows(np.add.reduceat(weighted[tokens], starts))
    whole = meanings @ unit_rows(weighted[query].sum(axis=0, keepdims=True))[0]
    alike = np.maximum(matrix @ matrix[query].T, 0)
    alike[query, np.arange(len(query))] = 1  # a word without a vector still matches itself
    found = np.maximum.reduceat(alike[tokens], starts) @ weights[query] / weights[query].sum()
    covered = np.add.reduceat((alike.max(axis=1) * weights)[tokens], starts)
    return np.dot(_SHARES, [whole, found, covered / np.add.reduceat(weights[tokens], starts)])
