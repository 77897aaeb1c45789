"""A worker stays under 1 GB on any record below the size limit."""

import json
import subprocess
import sys

import pytest

from tests.helpers import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]
TASK = """
import sys
from pathlib import Path
from idiomspark.corpus import ReadOptions, plan_inputs
from idiomspark.matching.matcher import Matcher
from idiomspark.pipeline.parts import PartWriter
from idiomspark.pipeline.resources import load_resources
from idiomspark.pipeline.tasks import Scanning

resources, options = load_resources(), ReadOptions()
plan, writer = plan_inputs(sys.argv[1:], options), PartWriter(lambda *_: None, "stem", True)
scanning = Scanning(Matcher(resources.lexicon), resources.annotator, options, plan.tables)
scanning.run(plan.splits, writer)
peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(peak, writer.receipt.counts["occurrences"], writer.receipt.counts["documents"])
"""


@pytest.mark.parametrize(
    ("sentence", "times", "uses"),
    [("Кошка спит на тёплой крыше. ", 1_140_000, 0), ("He spilled the beans. ", 420_000, 420_000)],
    ids=["58 MB of Russian", "a use in every sentence"],
)
def test_one_huge_record(tmp_path, sentence, times, uses):
    path = tmp_path / "huge.jsonl"
    path.write_text(json.dumps({"text": sentence * times}, ensure_ascii=False), "utf-8")
    printed = subprocess.check_output([sys.executable, "-c", TASK, path], cwd=ROOT)
    kibibytes, occurrences, documents = map(int, printed.split())
    assert (occurrences, documents) == (uses, 1) and kibibytes * 1024 < 10**9
