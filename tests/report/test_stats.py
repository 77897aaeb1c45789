import pytest
from scipy.stats import binomtest

from idiomspark.report.measures import wilson_interval
from tests.report.outputs import REGISTER_COUNTS, REGISTER_DOCUMENTS, picked, write_output


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (1, 1), (3, 4), (0, 50), (617, 1000)])
def test_interval(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson_interval(successes, trials) == pytest.approx(tuple(expected), abs=1e-12)


def test_by_idiom(output, records):
    rows = records("stats", output)
    assert picked(rows, "idiom", "uses", "literal", "documents", "per_million", "share") == [
        ("hit the roof", 4, 1, 3, 400, 0.75),
        ("spill the beans", 2, 1, 2, 200, 0.5),
    ]
    assert (rows[0]["share_low"], rows[0]["share_high"]) == wilson_interval(3, 4)
    assert rows[0]["idiomatic_per_million"] == 300


def test_groups_without_a_name_or_a_use_are_rows(output, records):
    assert picked(records("stats", output, "--by", "genre"), "genre", "uses", "words", "share") == [
        ("news", 3, 4000, 2 / 3),
        ("Fiction", 2, 4000, 1),
        (None, 1, 1500, 0),
        ("law", 0, 500, None),
    ]


def test_rates_use_the_words_of_the_same_documents(output, records):
    rows = records("stats", output, "--genre", "news", "law", "--min-score", "0.9")
    assert picked(rows, "uses", "words") == [(1, 4500)]
    rows = records("stats", output, "--by", "genre", "--year", "1991")
    assert picked(rows, "genre", "per_million") == [("Fiction", 500), ("news", 1e6 / 3000)]


def test_a_named_idiom_has_a_row_for_every_year(output, records):
    rows = records("stats", output, "--by", "idiom", "year", "--idiom", "spill the beans")
    assert picked(rows, "year", "uses", "words") == [
        (1990, 0, 1000),
        (1991, 1, 7000),
        (2005, 0, 500),
        (None, 1, 1500),
    ]
    assert len(records("stats", output, "--by", "idiom", "year")) == 4


def test_total_and_one_label(output, records):
    rows = records("stats", output, "--by", "total", "--label", "literal")
    assert picked(rows, "uses", "documents", "words", "share") == [(2, 2, 10_000, None)]


def test_order_and_limit(output, records):
    rows = records("stats", output, "--by", "genre", "--sort", "rate", "--limit", 2)
    assert picked(rows, "genre") == [("news",), (None,)]


def test_no_words_give_no_rate(tmp_path, records):
    write_output(tmp_path, [], [("d", "s", "news", None, 0)])
    assert picked(records("stats", tmp_path, "--by", "genre"), "per_million") == [(None,)]


def test_table(output, printed):
    table = """\
idiom            uses  idiomatic  literal  documents  per million  share  95% interval    DP
hit the roof        4          3        1          3       400.00  75.0%    30.1-95.4%  0.40
spill the beans     2          1        1          2       200.00  50.0%     9.5-90.5%  0.45
"""
    assert printed("stats", output) == table


def test_dispersion_is_half_the_summed_differences_over_all_documents(registers, records):
    rows = records("stats", registers, "--label", "idiomatic", "--by", "idiom", "country")
    assert len(rows) == 10
    for row in rows:
        pairs = zip(REGISTER_COUNTS[row["idiom"]], REGISTER_DOCUMENTS, strict=True)
        parts = [
            (n, words) for n, (*_, words, keys) in pairs if keys.get("country") == row["country"]
        ]
        uses, size = map(sum, zip(*parts, strict=True))
        expected = sum(abs(n / uses - words / size) for n, words in parts) / 2
        assert row["dispersion"] == pytest.approx(expected)
