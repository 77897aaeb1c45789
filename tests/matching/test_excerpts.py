import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomspark.matching.excerpts import cut

SIDES = st.text("ab é😀’ \n\x1e\x1f\u00a0\u2003\u3000\u200b", max_size=12)


def written_out(text):
    lines = text.replace("\x1e", " ").replace("\x1f", " ").split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


@settings(deadline=None)
@given(st.lists(st.tuples(SIDES, SIDES), min_size=1, max_size=3))
def test_an_excerpt_is_stripped_line_by_line_and_keeps_its_mark(sides):
    parts = [part.encode() for before, after in sides for part in (before, f"M{after}")]
    edges = np.cumsum([0, *map(len, parts)])
    raw = np.frombuffer(b"".join(parts), np.uint8)
    texts, marks = cut(raw, edges[:-1:2].copy(), edges[1::2].copy(), edges[2::2].copy())
    expected = [written_out(f"{before}M{after}") for before, after in sides]
    assert list(texts) == texts.to_arrow().to_pylist() == expected
    assert marks.tolist() == [text.index("M") for text in expected]
