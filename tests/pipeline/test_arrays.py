import numpy as np
import pyarrow as pa
import pytest

from idiomspark.pipeline.arrays import array_of
from idiomspark.pipeline.schema import PARAPHRASE_LIST


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["é😀", None, "", "x"] * 5, pa.string()),
        ([], pa.string()),
        ([1990, None, 0], pa.int32()),
        ([True, False, None] * 3, pa.bool_()),
        ([2**40], pa.int64()),
        (np.array([0.5, np.nan, -1.0]), pa.float64()),
        ([[("a", 0.5), ("b", 0.25)], [], [("c", 1.0)]], PARAPHRASE_LIST),
    ],
)
def test_the_array_is_the_one_that_pyarrow_builds(values, kind):
    array = array_of(values, kind)
    array.validate(full=True)
    assert array.equals(pa.array(values, kind, from_pandas=True))
