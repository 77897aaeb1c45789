"""Figures and tables for a paper."""

from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from idiomspark.report.figures import canvas
from tests.report.outputs import call, use, write_output

ODD = r"$\frac$ <b>a|b</b> & 5%_#{x} [y](z)"
SPEECH = ("--focus", "genre=S *")


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    documents = [("d1", "a.txt", ODD, 1990, 1000), ("d2", "a.txt", "news", 1991, 1000)]
    uses = [use("Then {it} ended.", ODD, genre=ODD)]
    return write_output(tmp_path_factory.mktemp("odd"), uses, documents)


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """The axes of a command's figure."""

    def run(*arguments):
        figure = Figure()
        monkeypatch.setattr(canvas, "rendered", lambda draw, *_: draw(figure) or b"")
        assert call(*arguments, "--output", tmp_path / "figure.svg") == 0
        return figure.axes

    return run


def names(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def test_bars_are_the_rates(output, drawn):
    [axes] = drawn("stats", output)
    assert names(axes) == ["hit the roof", "spill the beans"]
    assert [bar.get_width() for bar in axes.patches] == [300, 100, 100, 100]


def test_lines_over_the_years(registers, drawn):
    [axes] = drawn("stats", registers, "--by", "idiom", "year", "--idiom", "bear fruit")
    assert axes.lines[0].get_xydata().tolist() == [[1991, 0], [1992, 0], [2001, 150], [2002, 500]]


def test_a_heat_map_of_two_fields(registers, drawn):
    axes, _ = drawn("stats", registers, "--by", "idiom", "country", "--limit", 1)
    assert names(axes) == ["hit the roof"]
    assert [text.get_text() for text in axes.texts] == ["320", "696", "0"]


def test_a_comparison_shows_the_intervals(registers, drawn, records):
    [row] = records("compare", registers, *SPEECH, "--limit", 1)
    _, interval, point = drawn("compare", registers, *SPEECH, "--limit", 1)[0].lines
    assert list(interval.get_xdata()) == [row["log_ratio_low"], row["log_ratio_high"]]
    assert list(point.get_xdata()) == [row["log_ratio"]]


@pytest.mark.parametrize(
    "options",
    [["stats"], ["compare", "--focus", "year=1990"], ["profile", "--idiom", ODD]],
    ids=lambda options: options[0],
)
def test_corpus_text_stays_text(odd, printed, options):
    def written(kind):
        return printed(options[0], odd, *options[1:], "--format", kind)

    assert ODD in "".join(ElementTree.fromstring(written("svg")).itertext())
    assert r"\$\\frac\$ &lt;b&gt;a\|b&lt;/b&gt; &amp; 5%\_\#{x} \[y\](z)" in written("markdown")
    assert (
        r"\$\textbackslash{}frac\$ \textless{}b\textgreater{}a\textbar{}b\textless{}/b"
        r"\textgreater{} \& 5\%\_\#\{x\} {[}y{]}(z) &"
    ) in written("latex")


@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_the_ending_chooses_the_format(tmp_path, output, ending, start):
    assert call("stats", output, "--by", "year", "--output", tmp_path / f"f.{ending}") == 0
    assert (tmp_path / f"f.{ending}").read_bytes().startswith(start)


def test_whole_tables(output, printed):
    options = ("stats", output, "--by", "total", "--format")
    assert printed(*options, "md").splitlines()[1:] == [
        "|" + "--:|" * 9,
        "| 6 | 4 | 2 | 4 | 10,000 | 600.00 | 66.7% | 30.0-90.3% | 0.25 |",
    ]
    assert printed(*options, "tex").splitlines()[-3:] == [
        r"6 & 4 & 2 & 4 & 10,000 & 600.00 & 66.7\% & 30.0--90.3\% & 0.25 \\",
        r"\hline",
        r"\end{tabular}",
    ]
