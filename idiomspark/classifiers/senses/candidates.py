"""The senses to choose among, and a row of features for each pair of a use and a sense."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from idiomspark.classifiers.fast.features import Features, idiom_keys, mix
from idiomspark.classifiers.linear import Design
from idiomspark.lexicon.entries import Entry, Sense
from idiomspark.text.english.wordlists import is_light
from idiomspark.text.normalise import Indices
from idiomspark.text.ragged import ranges, starts_of, weighted_sums
from idiomspark.text.tokens import Keys, split_words
from idiomspark.vectors.table import Vectors

_LIGHT_WEIGHT = 0.2  # of a word such as "make" in a definition
_SAME_SENSE = 0.45  # the least cosine between two definitions of one sense
_COSINE_SCALE = 10.0


class Candidates(NamedTuple):
    """The senses of the entries that have several, end to end."""

    spans: dict[str, range]  # by idiom
    keys: Keys  # under which a sense's weights are stored
    meanings: np.ndarray  # a unit vector for each

    @classmethod
    def of(
        cls, entries: Sequence[Entry], known: Sequence[Entry | None], vectors: Vectors
    ) -> "Candidates":
        """`known` are the same idioms as the weights know them, perhaps in other words."""
        meanings = meaning_vectors([sense for entry in entries for sense in entry.senses], vectors)
        spans: dict[str, range] = {}
        names: list[str] = []
        for entry, same in zip(entries, known, strict=True):
            span = spans[entry.idiom] = range(len(names), len(names) + len(entry.senses))
            if same is None or same.senses == entry.senses or len(same.senses) < 2:
                names += [_name(same or entry, sense) for sense in entry.senses]
            else:
                names += _nearest_names(meanings[span], same, vectors)
        return cls(spans, idiom_keys(names), meanings)

    def pairs(self, idioms: Sequence[str]) -> "Pairs":
        spans = [self.spans[idiom] for idiom in idioms]
        starts, sizes = np.array([(s.start, len(s)) for s in spans], np.intp).reshape(-1, 2).T
        senses = ranges(starts, sizes)
        return Pairs(
            np.repeat(np.arange(len(sizes)), sizes), senses, senses - starts.repeat(sizes), sizes
        )


class Pairs(NamedTuple):
    """Each use with each of its idiom's senses."""

    use: Indices
    sense: Indices  # its row in `Candidates`
    rank: Indices  # its place in its entry, from 0
    sizes: Indices  # how many pairs each use has

    def table(self, scores: np.ndarray) -> np.ndarray:
        """A row of log probabilities for each use; a sense that it lacks has minus infinity."""
        table = np.full((len(self.sizes), self.sizes.max(initial=2)), -np.inf)
        table[self.use, self.rank] = scores
        return table - np.logaddexp.reduce(table, axis=1, keepdims=True)

    def means(self, values: np.ndarray) -> np.ndarray:
        """For each pair, the mean over the pairs of its use."""
        return (np.add.reduceat(values, starts_of(self.sizes)).T / self.sizes).T[self.use]


def meaning_vectors(senses: Sequence[Sense], vectors: Vectors) -> np.ndarray:
    texts = split_words(f"{sense.definition} {sense.plain_words}" for sense in senses)
    words = [word for text in texts for word in text]
    rows = vectors.rows(words)
    weights = (
        np.where([is_light(word) for word in words], _LIGHT_WEIGHT, 1) * vectors.is_content[rows]
    )
    return unit(
        weighted_sums(vectors.unit, rows, weights, np.array([len(t) for t in texts], np.intp))
    )


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.vecdot(rows, rows) + np.float32(1e-12))[:, None]


def design_of(
    seen: Features, candidates: Candidates, pairs: Pairs, projection: np.ndarray
) -> Design:
    """A sense's own weights see `fast`'s features; the shared ones need only its definition.

    `projection` maps a context's topic to the meaning that such contexts tend to have.
    """
    keys, meanings = candidates.keys[pairs.sense], candidates.meanings[pairs.sense]
    half = len(seen.cue_values) // 2
    cues = seen.cues[pairs.use, :half]
    topic = unit(seen.topic[:, : meanings.shape[1]])
    # Summed in float64, so that the order in which BLAS sums is lost in rounding.
    expected = unit((seen.topic.astype(np.float64) @ projection.T).astype(np.float32))
    cosines = np.column_stack([np.vecdot(view[pairs.use], meanings) for view in (topic, expected)])
    shared = np.column_stack([_COSINE_SCALE * cosines, -np.log1p(pairs.rank)])
    return Design(
        mix(keys[:, None], cues) * (cues != 0),
        seen.cue_values[half:],
        keys,
        seen.topic[pairs.use],
        (shared - pairs.means(shared)).astype(np.float32),
    )


def _name(entry: Entry, sense: Sense) -> str:
    return f"{entry.idiom}\t{sense.definition}"


def _nearest_names(meanings: np.ndarray, known: Entry, vectors: Vectors) -> list[str]:
    """Pairs off the likest senses first. One that is left over has no weights."""
    cosines = meanings @ meaning_vectors(known.senses, vectors).T
    names = [""] * len(meanings)
    while cosines.max() >= _SAME_SENSE:
        own, other = np.unravel_index(cosines.argmax(), cosines.shape)
        names[own] = _name(known, known.senses[other])
        cosines[own] = cosines[:, other] = -1
    return names
