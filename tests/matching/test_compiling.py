import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomspark.errors import UsageError
from idiomspark.lexicon.entries import LITERAL_SHARES, PARTS_OF_SPEECH, Entry, Lexicon, Sense
from idiomspark.matching.compiling import compile_patterns, wordings_of
from idiomspark.matching.matcher import Matcher
from idiomspark.matching.occurrences import scan
from idiomspark.records import Document

WORDS = (
    "someone something someone's one's your own yourself you I it that there 's to be is not n't "
    "can cannot as a the of on in into up off and have do get take know stonewall spill beans "
    "penny round red clean no two , - ( ) / _ . ! ? ' @ & é 😀"
).split()
FORMS = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=12)
ENTRIES = st.builds(
    Entry,
    FORMS,
    senses=st.tuples(
        st.builds(Sense, st.just("x"), part_of_speech=st.sampled_from(PARTS_OF_SPEECH))
    )
    | st.just(()),
    literal=st.sampled_from([None, *LITERAL_SHARES]),
    line=st.just(7),
)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(ENTRIES)
def test_an_entry_of_any_shape_compiles_or_is_named(entry):
    lexicon = Lexicon([entry])
    try:
        compiled = compile_patterns(lexicon, wordings_of(lexicon))
    except UsageError as error:
        assert "line 7:" in str(error)
    else:
        assert compiled and all(any(e.forms for e in c.pattern.elements) for c in compiled)


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(ENTRIES, min_size=40, max_size=40))
def test_entries_of_any_shape_can_be_looked_for(entries):
    usable = [entry for entry in entries if compiles(entry)]
    text = " ".join(entry.idiom for entry in entries if entry.idiom.isprintable())
    matcher = Matcher(Lexicon([*usable, Entry("zebra crossing")]))
    found = scan([Document("d", "s", 0, f"{text}. zebra crossing".encode())], matcher).occurrences
    assert found[-1].use.idiom == "zebra crossing"


def compiles(entry):
    try:
        return compile_patterns(Lexicon([entry]), wordings_of([entry]))
    except UsageError:
        return False


def test_a_common_word_with_a_slot_is_named():
    with pytest.raises(UsageError, match="line 3: 'know someone'"):
        Matcher(Lexicon([Entry("know someone", line=3)]))


def test_the_compiled_lexicon_grows_linearly():
    def size(count):
        entries = (Entry(f"hit the wall{number}x hard{number}x") for number in range(count))
        return len(pickle.dumps(Matcher(Lexicon(entries))))

    small, medium, large = size(1), size(1001), size(4001)
    assert large - small < 5 * (medium - small)
