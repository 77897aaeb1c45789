"""Places an idiom in a sentence that is known to hold it, however far apart its words are."""

from itertools import product

from idiomspark.text.english import morphology
from idiomspark.text.tokens import encode, split_words, tokenize


def loose_span(name: str, sentence: str) -> tuple[int, int] | None:
    """The shortest stretch with a form of the name's first and last word, in code points."""
    named = split_words([name.replace("_", " ")])[0]
    if not named:
        return None
    data = encode(sentence)
    tokens = tokenize(data)
    words = tokens.words()
    verbs, nouns = (
        [place for place, word in enumerate(words) if word in forms]
        for forms in (morphology.verb_forms(named[0]), morphology.noun_forms(named[-1]))
    )
    pairs = [(verb, noun) for verb, noun in product(verbs, nouns) if verb != noun]
    if not pairs:
        return None
    pair = min(pairs, key=lambda pair: (abs(pair[0] - pair[1]), pair[0] > pair[1]))
    start, end = tokens.start[min(pair)], tokens.end[max(pair)]
    return len(data[:start].decode(errors="replace")), len(data[:end].decode(errors="replace"))
