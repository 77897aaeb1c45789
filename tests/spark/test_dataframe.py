import pyarrow as pa
import pyarrow.compute as pc
import pytest

import idiomspark
from idiomspark.spark import dataframe

pytestmark = pytest.mark.spark
FIVE = "One.\nTwo.\nThe boss hit the roof.\nFour.\nHe spilled the beans."


@pytest.fixture(scope="module")
def session(spark):
    from pyspark.sql import SparkSession

    session = SparkSession(spark)
    session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 2)
    session.conf.set("spark.sql.execution.arrow.pyspark.validateSchema.enabled", True)
    return session


def test_rows_keep_their_keys_and_equal_the_librarys(session):
    texts = [FIVE, None, "Nothing.", "A red herring.", FIVE]
    df = session.createDataFrame(
        [(n, [n], t) for n, t in enumerate(texts)], "`my.id` int, tags array<int>, body string"
    )
    result = idiomspark.classify_dataframe(df.coalesce(1), text_column="body")
    expected = [
        {"my.id": (n := row.pop("text_index")), "tags": [n], **row}
        for row in idiomspark.classify(texts)
    ]
    assert [row.asDict(recursive=True) for row in result.collect()] == expected
    assert len(expected) == 5 and expected[0]["context"] == "Two.\nThe boss hit the roof.\nFour."


def test_keys_of_any_type_pass_through_even_if_they_cannot_be_null(session):
    keys = [
        "id",
        "array(id) list",
        "map('a', id) pairs",
        "named_struct('a', id, 'b', array('x')) nested",
        "date'2020-02-29' day",
        "timestamp'2020-02-29 12:30:00' moment",
        "timestamp_ntz'2020-02-29 12:30:00' wall",
        "1.50 price",
        "X'E9' raw",
        "null nothing",
    ]
    df = session.range(2).selectExpr(*keys, "'Sales hit the roof.' text")
    expected = df.drop("text")
    assert (
        idiomspark.classify_dataframe(df).select(expected.columns).collect() == expected.collect()
    )


def test_it_is_lazy_and_takes_invalid_utf8(session):
    broken = session.range(1).selectExpr("cast(raise_error('ran') as string) text")
    assert "label" in idiomspark.classify_dataframe(broken).columns
    latin = session.range(1).selectExpr("concat(cast(X'E9' as string), ' hit the roof') text")
    assert idiomspark.classify_dataframe(latin).first().context == "é hit the roof"


@pytest.mark.parametrize(
    ("column", "cause"),
    [("body", "no column 'body'"), ("label", "not text"), ("text", "its own label")],
)
def test_a_wrong_column_is_named(session, column, cause):
    with pytest.raises(idiomspark.UsageError, match=cause):
        idiomspark.classify_dataframe(session.range(1).selectExpr("id label", "'x' text"), column)


def test_a_large_key_is_repeated_in_batches_of_bounded_size():
    keys = pa.record_batch({"page": ["x" * (1 << 20), "small"]})
    numbers = [0] * 3000 + [1] * 5
    uses, seen = pa.table({"use": range(len(numbers))}), []
    for batch in dataframe._with_keys(keys, numbers, uses):
        assert batch.nbytes < 20 << 20
        seen += zip(
            batch["use"].to_pylist(), pc.binary_length(batch["page"]).to_pylist(), strict=True
        )
    assert seen == [(use, 5 if number else 1 << 20) for use, number in enumerate(numbers)]


def test_a_key_keeps_a_name_that_the_result_has_gained_since_the_first_release():
    names = dataframe._names_beside(["Sentiment"], ["label", "sentiment"])
    assert names == ["label", "idiom_sentiment"]
