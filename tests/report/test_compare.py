from math import log2

import pytest
from scipy.stats import chi2_contingency, false_discovery_control
from scipy.stats.contingency import relative_risk

from idiomspark.report import measures
from tests.report.outputs import REGISTER_COUNTS, picked

SPEECH = ("--focus", "genre=S *")
P_VALUES = [0.04, 0.001, 0.03, 0.03, 0.9, 0.0125, 0.6]


@pytest.mark.parametrize(
    "table", [(9, 1000, 2, 5000), (0, 10**6, 7, 10**9), (40, 50, 3, 70), (5, 100, 10, 200)]
)
def test_log_likelihood(table):
    uses, words, other_uses, other_words = table
    cells = [[uses, words - uses], [other_uses, other_words - other_uses]]
    expected = chi2_contingency(cells, correction=False, lambda_="log-likelihood")
    statistic = measures.log_likelihood(*table)
    assert statistic == pytest.approx(expected.statistic, abs=1e-6)
    assert measures.p_value(statistic) == pytest.approx(expected.pvalue, rel=1e-4)


@pytest.mark.parametrize("table", [(9, 1000, 2, 5000), (1, 10**6, 700, 10**9), (40, 50, 3, 70)])
def test_log_ratio(table):
    risk = relative_risk(*table)
    expected = [log2(value) for value in (risk.relative_risk, *risk.confidence_interval())]
    assert measures.log_ratio(*table) == pytest.approx(expected)


def test_log_ratio_takes_half_a_use_for_none():
    assert measures.log_ratio(4, 1000, 0, 1000)[0] == 3


def test_corrections():
    assert measures.benjamini_hochberg(P_VALUES) == pytest.approx(false_discovery_control(P_VALUES))
    # Sorted, they are multiplied by 7, 6, ... 1, and none falls below the one before it.
    assert measures.holm(P_VALUES) == pytest.approx([0.15, 0.007, 0.15, 0.15, 1, 0.075, 1])


def test_key_idioms(registers, records):
    rows = records("compare", registers, *SPEECH)
    assert picked(rows, "idiom", "significant") == [
        ("hit the roof", True),
        ("spill the beans", True),
        ("break the ice", False),
        ("bear fruit", True),
    ]
    for row in rows:
        counts = REGISTER_COUNTS[row["idiom"]]
        here, there = sum(counts[:3]), sum(counts[3:])
        assert (row["focus_uses"], row["reference_uses"]) == (here, there)
        assert (row["focus_per_million"], row["reference_per_million"]) == (50 * here, 25 * there)
        cells = [[here, 20_000 - here], [there, 40_000 - there]]
        test = chi2_contingency(cells, correction=False, lambda_="log-likelihood")
        assert row["log_likelihood"] == pytest.approx(test.statistic, abs=1e-9)
    assert rows[0]["p_adjusted"] == pytest.approx(4 * rows[0]["p_value"], abs=0)
    assert rows[0]["log_ratio"] == pytest.approx(log2(22))
    assert [row["dispersion"] for row in rows[1:]] == pytest.approx([0.7, 0.3, None])


def test_cutting_the_table_leaves_the_correction_alone(registers, records):
    whole = records("compare", registers, *SPEECH)
    assert records("compare", registers, *SPEECH, "--limit", 1) == whole[:1]
    assert records("compare", registers, *SPEECH, "--significant") == [*whole[:2], whole[3]]
    [row] = records("compare", registers, *SPEECH, "--min-count", 20)
    assert row["p_adjusted"] == row["p_value"]


def test_a_count_from_one_document_is_warned_of(registers, warned):
    assert warned("compare", registers, *SPEECH).splitlines() == [
        'idiomspark: warning: one document holds most uses of "spill the beans" (14 of 14)'
    ]


def test_a_document_is_on_one_side_only(registers, records, warned):
    call = ("compare", registers, *SPEECH, "--reference", "country=GB", "--by", "total")
    assert picked(records(*call), "focus_words", "reference_words") == [(20_000, 8000)]
    assert "2 document(s) fit both sides" in warned(*call)


def test_a_comparison_within_each_value(registers, records):
    rows = records("compare", registers, *SPEECH, "--by", "country", "--sort", "uses")
    assert picked(rows, "country", "focus_uses", "reference_uses", "reference_words") == [
        ("GB", 31, 5, 8000),
        ("IE", 7, 8, 20_000),
    ]


def test_literal_uses(registers, records):
    rows = records("compare", registers, *SPEECH, "--label", "literal")
    assert picked(rows, "idiom", "focus_uses", "reference_uses") == [("hit the roof", 0, 1)]


def test_mistaken_sides(registers, refused):
    assert "nothing to compare" in refused("compare", registers, "--focus", "genre=*")
    assert "set of documents" in refused("compare", registers, "--focus", "sense=1")
    assert "FIELD=PATTERN" in refused("compare", registers, "--focus", "news")
