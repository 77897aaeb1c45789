import pickle
import random

import pytest

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.compiling import compile_patterns, wordings_of
from idiomspark.matching.occurrences import scan
from idiomspark.matching.on_demand import OnDemandMatcher, may_occur, stems_of
from idiomspark.records import Document
from tests.helpers import matcher_for

LEXICON = load_lexicon()
PATTERNS = [compiled.pattern for compiled in compile_patterns(LEXICON, wordings_of(LEXICON))]


def test_every_form_of_a_built_in_word_calls_up_that_word():
    pairs = {
        (form, element.text or word.text)
        for pattern in PATTERNS
        for element, word in zip(pattern.elements, pattern.form.words, strict=True)
        for form in element.forms
    }
    stems = {form: stems_of([form]) for form in {form for form, _ in pairs}}
    assert sorted(pair for pair in pairs if not may_occur(pair[1], stems[pair[0]])) == []


def test_small_texts_get_the_rows_of_the_whole_lexicon():
    chance = random.Random(3)
    for _ in range(2):
        words = []
        for pattern in chance.sample(PATTERNS, 30):
            for element in pattern.elements:
                words += {"t": ["the"], "a": ["a"], "p": ["his"]}.get(element.gap.expected, [])
                words.append(chance.choice(sorted(element.forms or ["walrus"])))
            words.append(".")
        documents = [Document("d", "s", 0, " ".join(words).encode())]
        expected = scan(documents, matcher_for())
        assert len(expected.occurrences) > 10
        assert scan(documents, OnDemandMatcher(LEXICON)) == expected


def test_a_sentence_needs_a_small_part_of_the_lexicon():
    wordings = OnDemandMatcher(LEXICON).wordings_for("she spilled the beans".split())
    assert "spill the beans" in [wording.text for wording in wordings]
    assert len(wordings) < len(LEXICON) / 5


def test_a_faulty_added_entry_is_named_before_any_text_is_seen():
    with pytest.raises(UsageError, match="line 4"):
        OnDemandMatcher(Lexicon([*LEXICON, Entry("the", line=4)]))


def test_it_travels_compiled():
    sent = pickle.loads(pickle.dumps(OnDemandMatcher(Lexicon(LEXICON.entries[:600]))))
    [found] = scan([Document("d", "s", 0, b"It was all above board.")], sent).occurrences
    assert found.use.idiom == "above board"
