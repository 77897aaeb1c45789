import shutil

import pytest

import idiomspark
from idiomspark.pipeline import document_rows
from idiomspark.storage.builtin import data_path
from tests.helpers import rows

pytestmark = pytest.mark.spark
IDIOMS = ["hit the roof", "spill the beans", "break the ice"]


@pytest.fixture(scope="module")
def session(spark):
    from pyspark.sql import SparkSession

    return SparkSession(spark)


@pytest.fixture(scope="module")
def corpus(spark, tmp_path_factory):
    """Marked-up, linear, JSONL and plain texts, one in pieces; and the main job's output."""
    folder = tmp_path_factory.mktemp("corpus")
    shutil.copytree(data_path("sample"), folder / "texts")
    day = "A café day was long and dull. " * 900 + "He hit&nbsp;the roof.\r\n\r\n"
    (folder / "texts/book.txt").write_bytes((day * 90).encode())
    (folder / "texts/gaps.txt").write_text("@@1 <p> We hit @ @ @ @ @ @ @ @ @ @ the roof .\n")
    (folder / "texts/torn.jsonl").write_text('{"text": "Fine."}\n{"text": \n')
    (folder / "texts/cut.zip").write_bytes(b"PK\x03\x04" + bytes(40))
    idiomspark.classify_corpus(input=folder / "texts", output=folder / "out", idiom=IDIOMS)
    return folder


def collected(df):
    return sorted(df.toArrow().to_pylist(), key=repr)


def test_its_documents_give_the_main_jobs_rows(session, corpus):
    with pytest.warns(UserWarning, match=r"cut\.zip"):
        documents = idiomspark.read_corpus(session, corpus / "texts")
    found = collected(idiomspark.classify_dataframe(documents, idioms=IDIOMS))
    assert found == rows(corpus / "out") and len(found) > 90
    texts = {(row.source, row.doc_id): row.text for row in documents.collect()}
    assert sorted(texts) == sorted(
        (r["source"], r["doc_id"]) for r in rows(corpus / "out", "documents")
    )
    book = corpus / "texts/book.txt"
    assert texts[str(book), "book"].encode() == book.read_bytes()
    assert not any("\x1e" in text or "\x1f" in text for text in texts.values())


def test_its_rejects_are_the_main_jobs(session, corpus):
    rejects = collected(idiomspark.read_corpus(session, [corpus / "texts"], rejects=True))
    assert rejects == rows(corpus / "out", "rejects") and len(rejects) == 2


def test_strict_fails_on_a_record_once_it_is_read(session, corpus):
    documents = idiomspark.read_corpus(session, corpus / "texts/torn.jsonl", strict=True)
    with pytest.raises(Exception, match=r"strict: .*torn\.jsonl"):
        documents.count()


def test_a_text_that_the_user_changed_is_the_one_that_is_scanned(session, corpus):
    from pyspark.sql.functions import lit

    documents = idiomspark.read_corpus(session, corpus / "texts/gaps.txt")
    changed = documents.withColumn("text", lit("They broke the ice."))
    [use] = idiomspark.classify_dataframe(changed, idioms=IDIOMS).collect()
    assert (use.doc_id, use.context) == ("1", "They broke the ice.")


def test_a_very_long_text_goes_on_in_further_rows(corpus, monkeypatch):
    from idiomspark.corpus import read_documents

    monkeypatch.setattr(document_rows, "ROW_BYTES", 1 << 20)
    book = corpus / "texts/book.txt"
    texts = [row.text for row in document_rows.corpus_rows(read_documents([str(book)]))]
    assert len(texts) > 1 and b"".join(texts) == book.read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"textfield": "body"}, "Did you mean text_field"), ({"output": "out"}, "no option output")],
)
def test_a_wrong_option_is_named(session, options, message):
    with pytest.raises(idiomspark.UsageError, match=message):
        idiomspark.read_corpus(session, "texts", **options)
