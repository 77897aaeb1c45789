"""A Spark Connect server on loopback, whose workers have neither the package nor a model hub."""

import json
import subprocess
import sys

import pytest

import idiomspark
from tests.helpers import ROOT
from tests.processes import (
    SPARK_BIN,
    environment,
    free_ports,
    is_open,
    python_without_the_package,
    running,
    wait_for,
)

pytestmark = [pytest.mark.spark, pytest.mark.slow]
TEXTS = ["The boss hit the roof.", "Nothing.", "She spilled the beans.\nA ball hit the roof."]
IDIOMS = ["hit the roof", "spill the beans"]
# In a process of its own, since one process cannot have a classic session too.
CLIENT = f"""
import json, sys, idiomspark
from pyspark.sql import SparkSession

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
texts = spark.createDataFrame(list(enumerate({TEXTS})), "text_index int, text string").coalesce(1)
for df in (texts, idiomspark.read_corpus(spark, sys.argv[2])):
    uses = idiomspark.classify_dataframe(df, idioms={IDIOMS})
    print(json.dumps([row.asDict(recursive=True) for row in uses.collect()]))
uses = idiomspark.classify_dataframe(texts, idioms={IDIOMS}, **json.loads(sys.argv[3]))
print(json.dumps([row.score for row in uses.collect()]))
"""


def test_dataframes_are_read_and_classified_over_connect(tmp_path, large):
    corpus = tmp_path / "texts.jsonl"
    corpus.write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    [port] = free_ports(1)
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    server = [SPARK_BIN / "spark-submit", "--master", "local[1]"]
    server += [f"--conf={key}={value}" for key, value in settings.items()]
    server += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    no_hub = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path / "empty"}
    env = environment(PYSPARK_PYTHON=python_without_the_package(tmp_path), **no_hub)
    with running(server, tmp_path / "log", env=env, cwd=tmp_path) as process:
        wait_for(lambda: is_open(port) or process.poll() is not None, "the Connect server")
        assert process.poll() is None, (tmp_path / "log").read_text()
        client = [sys.executable, "-c", CLIENT, f"sc://127.0.0.1:{port}", corpus]
        client.append(json.dumps(large.options))
        env = environment(**no_hub | large.variables)
        answer = subprocess.run(client, env=env, cwd=ROOT, capture_output=True, text=True)
    assert answer.returncode == 0, answer.stderr
    of_texts, of_corpus, by_large = map(json.loads, answer.stdout.splitlines())
    assert of_texts == idiomspark.classify(TEXTS, idioms=IDIOMS) and len(of_texts) == 3
    assert [row["score"] for row in of_corpus] == [row["score"] for row in of_texts]
    assert {row["source"] for row in of_corpus} == {str(corpus)}
    here = idiomspark.classify(TEXTS, idioms=IDIOMS, **large.options | {"encoder": large.folder})
    assert by_large == pytest.approx([row["score"] for row in here], abs=1e-4)
