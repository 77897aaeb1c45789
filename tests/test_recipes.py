"""Runs docs/recipes.md."""

import json
import re
import shlex

import pytest

from idiomspark.cli import main
from tests.helpers import ROOT, rows

pytestmark = pytest.mark.spark
PAGE = (ROOT / "docs/recipes.md").read_text("utf-8")


def test_the_recipes(spark, tmp_path):
    from pyspark.sql import SparkSession

    def deliver(name, text, site, year):
        record = {"id": name, "text": text, "url": f"https://{site}.invalid/", "year": year}
        (tmp_path / f"lake/{name}.jsonl").write_text(json.dumps(record) + "\n{broken\n")

    (tmp_path / "lake").mkdir()
    deliver("monday", "😀\r\n\r\nThe boss hit  the roof when he saw the bill.", "news", 2020)
    names = {"spark": SparkSession(spark)}
    # The JVM has a working folder of its own.
    page = re.sub(r"""(?<=[ "])(?=lake\b(?!/`)|out/)""", f"{tmp_path}/", PAGE)
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(block, names)
        else:
            assert main(shlex.split(block)[1:]) == 0
            deliver("tuesday", "In the end she spilled the beans about the deal.", "blog", 2021)

    assert names["run"]["added"]["documents"] == 1 and names["run"]["counts"]["documents"] == 2
    assert [path.name for path in (tmp_path / "out/by_year").glob("year=*")] == ["year=2020"]
    assert names["rejects"].count() == 2
    placed = {row.doc_id: row.as_written for row in names["placed"].collect()}
    assert placed == {"monday": "hit  the roof", "tuesday": "spilled the beans"}
    streamed = {(row["id"], row["idiom"]) for row in rows(tmp_path / "out", "stream")}
    assert streamed == {("monday", "hit the roof"), ("tuesday", "spill the beans")}
