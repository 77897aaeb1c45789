"""Validates the lexicon and the examples that ship."""

import re
from collections import Counter

from idiomspark.labels.files import read_labels
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.locate import locate
from idiomspark.storage.builtin import data_path
from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import is_content
from idiomspark.text.tokens import split_words

LEXICON = load_lexicon()


def test_the_file_is_sorted_and_has_no_repeats():
    lines = data_path("lexicon.tsv").read_text("utf-8").splitlines()[1:]
    names = [line.split("\t")[0].lower() for line in lines]
    assert names == sorted(set(names)) and len(names) == len(LEXICON) >= 2200
    assert all(line.count("\t") == 3 for line in lines)
    assert {entry.kind for entry in LEXICON} == {None, "vnc"}


def test_no_alternative_is_another_entry():
    forms = Counter(form.lower() for e in LEXICON for form in (e.idiom, *e.alternatives))
    assert [form for form, count in forms.items() if count > 1] == []


def test_definitions_do_not_reuse_their_idioms_words():
    names = split_words(entry.idiom for entry in LEXICON)
    meanings = split_words(entry.definition for entry in LEXICON)
    reused = [
        (entry.idiom, word)
        for entry, name, meaning in zip(LEXICON, names, meanings, strict=True)
        for word in filter(is_content, name)
        if (morphology.noun_forms(word) | morphology.verb_forms(word))
        & set(filter(is_content, meaning))
    ]
    assert reused == [] and all(meanings)


def test_every_wording_matches_itself():
    pairs = [(entry, form) for entry in LEXICON for form in (entry.idiom, *entry.alternatives)]
    texts = [re.sub(r"\bone's", "his", form) for _, form in pairs]
    found = locate(texts, [entry for entry, _ in pairs], "the lexicon")
    assert [text for text, spans in zip(texts, found, strict=True) if not spans] == []


def test_the_examples_contrast_both_uses():
    rows = read_labels([data_path("examples.tsv")], LEXICON).rows
    counts = Counter((row.example.use.idiom, row.example.idiomatic) for row in rows)
    literal = [idiom for idiom, idiomatic in counts if not idiomatic]
    assert len(literal) >= 800 and all(LEXICON.has(idiom) for idiom, _ in counts)
    assert all(min(counts[idiom, False], counts[idiom, True]) >= 3 for idiom in literal)
    assert len({row.example.use.text for row in rows}) == len(rows)
