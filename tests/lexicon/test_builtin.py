"""Validates the lexicon and the examples that ship."""

import csv
import re
from collections import Counter

from idiomspark.building.training_data import HoldOut, contrast_rows, sense_rows
from idiomspark.labels.files import read_labels
from idiomspark.lexicon.entries import LITERAL_SHARES, PARTS_OF_SPEECH, SENTIMENTS
from idiomspark.lexicon.files import load_lexicon
from idiomspark.matching.locate import locate
from idiomspark.storage.builtin import data_path
from idiomspark.text.tokens import split_words

LEXICON = load_lexicon()


def test_the_file_is_sorted_and_reads_as_a_users_file_would():
    names = [entry.idiom.lower() for entry in LEXICON]
    assert names == sorted(set(names)) and len(names) >= 7500
    assert load_lexicon(data_path("lexicon.tsv")).entries == LEXICON.entries


def test_every_entry_is_complete():
    senses = [sense for entry in LEXICON for sense in entry.senses]
    assert {entry.kind for entry in LEXICON} == {None, "vnc"}
    assert {entry.literal for entry in LEXICON} == set(LITERAL_SHARES)
    assert {sense.sentiment for sense in senses} == set(SENTIMENTS)
    assert {sense.part_of_speech for sense in senses} == set(PARTS_OF_SPEECH)
    assert all(sense.definition and ";" not in sense.definition for sense in senses)
    assert sum(not sense.plain for sense in senses) < len(senses) / 50


def test_no_alternative_is_another_entry():
    forms = Counter(form.lower() for e in LEXICON for form in (e.idiom, *e.alternatives))
    assert [form for form, count in forms.items() if count > 1] == []


def test_no_definition_leans_on_its_idioms_words_alone():
    pairs = [(entry.idiom, sense.definition) for entry in LEXICON for sense in entry.senses]
    names, meanings = (split_words(column) for column in zip(*pairs, strict=True))
    circular = [
        pair
        for pair, name, meaning in zip(pairs, names, meanings, strict=True)
        if set(meaning) <= {"to", *name}
    ]
    assert circular == []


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


def table(name):
    with data_path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_examples_and_labels_name_an_entry_and_one_of_its_senses():
    rows = table("sense_examples.tsv") + table("corpus_labels.tsv")
    assert {row["idiom"] for row in rows + table("examples.tsv")} <= {e.idiom for e in LEXICON}
    numbered = [row for row in rows if row["sense"]]
    assert all(row["label"] == "idiomatic" for row in numbered)
    assert all(0 < int(r["sense"]) <= len(LEXICON.find(r["idiom"]).senses) for r in numbered)


def test_every_sense_and_every_literal_use_has_an_example():
    rows = table("sense_examples.tsv") + table("examples.tsv")
    senses = {(row["idiom"], row.get("sense")) for row in rows}
    labels = {(row["idiom"], row["label"]) for row in rows}
    wanted_labels = {(entry.idiom, "idiomatic") for entry in LEXICON}
    wanted_labels |= {(entry.idiom, "literal") for entry in LEXICON if entry.literal != "never"}
    wanted_senses = {
        (entry.idiom, str(number))
        for entry in LEXICON
        for number in range(1, len(entry.senses) + 1)
        if len(entry.senses) > 1
    }
    assert (wanted_labels - labels, wanted_senses - senses) == (set(), set())


def test_no_example_is_a_near_copy_of_a_sentence_that_the_docs_show():
    shown = HoldOut.of_files([], LEXICON)
    rows = contrast_rows(LEXICON) + sense_rows(LEXICON)
    assert [row.use.text for row in rows if shown.keeps_out(row.use)] == []
