"""The commonest tags of the Penn Treebank, Brown, CLAWS and Universal Dependencies.

None is an English word, so text in which they abound is annotated.
"""

import re

_TAGS = (
    rb"nn[012ps]?|nn[pl][s12]|np[01s]?|vb[0dginpz]?|v[vh][0bdginz]|jj[rs]?|aj0|av0|at[01]|dt0?"
    rb"|prp|prf|pnp|pp[hi]?[os][s12]?|appge|rb|cjc|wdt|vp|sbar|adjp|advp"
    rb"|det|propn|pron|adp|cconj|sconj|punct|nsubj|dobj|amod|advmod"
)
_TAG = re.compile(rb"(?<![A-Za-z\d])(?:(?i:%b)|NOUN|VERB|ADJ|ADV|AUX)(?![A-Za-z\d])" % _TAGS)
_WORD = re.compile(rb"[A-Za-z]+")
_FEWEST = 3


def tag_share(text: bytes) -> float:
    """The share of the words that are tags; 0 if they are too few to tell."""
    tags = _TAG.findall(text)
    is_enough = len(tags) >= _FEWEST and len(set(tags)) > 1
    return len(tags) / len(_WORD.findall(text)) if is_enough else 0.0
