import math
import sys

import pyarrow as pa

from idiomspark.corpus import read_documents
from idiomspark.kernels import Kernel, kernel
from idiomspark.pipeline.engine import load_engine
from idiomspark.pipeline.scanning import find_hits
from idiomspark.storage.builtin import data_path


def test_compiled_and_interpreted_kernels_give_the_same_rows(monkeypatch):
    matcher, annotator = load_engine()
    documents = list(read_documents([str(data_path("sample"))]))
    modules = [module for name, module in sys.modules.items() if name.startswith("idiomspark.")]
    kernels = {each for module in modules for each in vars(module).values() if type(each) is Kernel}
    tables = []
    for items_left in (math.inf, -1):
        for each in kernels:
            monkeypatch.setattr(each, "items_left", items_left)
        tables.append(pa.concat_tables(map(annotator.table, find_hits(documents, matcher))))
    assert len(tables[0]) > 50 and tables[0].equals(tables[1])
    assert sum(each._compiled is not None for each in kernels) >= 8


def test_a_kernel_is_compiled_once_its_inputs_add_up():
    @kernel(compile_after=5)
    def total(data):
        return len(data) + 1

    assert total(b"abc") == 4 and total._compiled is None
    assert total(b"abc") == 4 and total._compiled is not None
