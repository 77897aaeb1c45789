"""Two invented texts in every format, and short ways to read and pack them."""

import csv
import io
import json
import tarfile
import zipfile
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq

from idiomspark.corpus import ReadOptions, plan_inputs, read_split
from idiomspark.corpus.summary import summarise
from idiomspark.records import Document, Reject

TEXTS = {
    "1001": ["Thaw at last", "Ola broke the ice in the café .", 'She said " fine " .'],
    "1002": ["Nobody spilled the beans ."],
}


def read(*paths, split_bytes=1 << 23, **settings):
    options = ReadOptions(**settings)
    plan = plan_inputs([str(path) for path in paths], options, split_bytes=split_bytes)
    items = [item for split in plan.splits for item in read_split(split, plan.tables, options)]
    documents = [item for item in items if isinstance(item, Document)]
    return documents, plan.rejects + [item for item in items if isinstance(item, Reject)]


def summary_of(*paths, split_bytes=1 << 23, **settings):
    options, counts = ReadOptions(**settings), Counter()
    plan = plan_inputs([str(path) for path in paths], options, split_bytes=split_bytes)
    for split in plan.splits:
        list(read_split(split, plan.tables, options, counts))
    return summarise(counts, options)


def kinds(rejects):
    return [reject.reason.partition(":")[0] for reject in rejects]


def paragraphs(document):
    lines = document.text.decode().split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]


def contents(documents):
    return {document.doc_id: paragraphs(document) for document in documents}


def check(document):
    """What every reader promises of a document."""
    document.text.decode()
    (document.doc_id + document.source + (document.genre or "")).encode()
    assert document.doc_id
    assert {byte for byte in document.text if byte < 32} <= set(b"\n\x1e\x1f")
    if document.sentence_ids is not None:
        breaks = document.text.count(b"\n") + document.text.count(b"\x1f")
        assert len(document.sentence_ids) == breaks + 1


def _tokens(doc_id, text):
    return [f"@@{doc_id}", *" ".join(f"<p> {paragraph}" for paragraph in text).split()]


def linear(texts):
    return "".join(" ".join(_tokens(*item)) + "\n" for item in texts.items())


def _wlp(row):
    return lambda texts: "".join(
        row.format(id=doc_id, n=n, word=word) + "\n"
        for doc_id, text in texts.items()
        for n, word in enumerate(_tokens(doc_id, text), 2_000_000_000)
    )


def database(texts):
    """The token table and its lexicon."""
    ids = {}
    table = "".join(
        f"{doc_id}\t{n}\t{ids.setdefault(word, 3 * len(ids) + 1)}\n"
        for doc_id, text in texts.items()
        for n, word in enumerate(_tokens(doc_id, text))
    )
    rows = "".join(f"{n}\t{word}\t-\tx\n" for word, n in reversed(ids.items()))
    return table, "wID\tword\tlemma\tPoS\n-----\t-----\t-----\t-----\n\n" + rows


def _nested(document, paragraph, word):
    def write(texts):
        def body(text):
            for n, line in enumerate(text, 1):
                words = (word.format(n=k, word=w) for k, w in enumerate(line.split(), 1))
                yield paragraph.format(n=n, words="".join(words))

        return "".join(document.format(id=i, body="".join(body(t))) for i, t in texts.items())

    return write


def jsonl(texts):
    records = ({"id": doc_id, "text": "\n\n".join(text)} for doc_id, text in texts.items())
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def delimited(texts):
    out = io.StringIO()
    rows = [(doc_id, "\n\n".join(text)) for doc_id, text in texts.items()]
    csv.writer(out, lineterminator="\n").writerows([("id", "text"), *rows])
    return out.getvalue()


def parquet(columns, **settings):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out, **settings)
    return out.getvalue()


WRITERS = {
    "linear": linear,
    "wlp3": _wlp("{word}\t\tnn1"),
    "wlp3_ids": _wlp("{id}\t{word}\tx"),
    "wlp4": _wlp("{id}\t{word}\tx\tnn1"),
    "wlp5": _wlp("{id}\t{n}\t{word}\t\tnull"),
    "jsonl": jsonl,
    "csv": delimited,
    "bnc_xml": _nested(
        '<bncDoc xml:id="{id}"><teiHeader>No</teiHeader>\n<wtext>{body}</wtext></bncDoc>\n',
        '<p>\n<s n="{n}">{words}</s></p>',
        '<w c5="NN1">{word} </w>',
    ),
    "bnc_sgml": _nested(
        "<bncDoc id={id}><header>No</header>\n<text>{body}</text></bncDoc>\n",
        "<p>\n<s n={n}>{words}\n",
        "<w NN1>{word} ",
    ),
    "vertical": _nested(
        '<doc id="{id}">\n{body}</doc>\n', '<p>\n<s id="{n}">\n{words}</s>\n</p>\n', "{word}\tx\n"
    ),
    "conllu": _nested(
        "# newdoc id = {id}\n{body}",
        "# newpar\n# sent_id = {n}\n{words}\n",
        "{n}\t{word}" + "\t_" * 8 + "\n",
    ),
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def arrow(columns, writer=pa.ipc.new_stream):
    out, table = io.BytesIO(), pa.table(columns)
    with writer(out, table.schema) as file:
        file.write_table(table, max_chunksize=20)
    return out.getvalue()


def wet(text, url, kind="conversion"):
    header = f"WARC/1.0\nWARC-Type: {kind}\nWARC-Target-URI: {url}\nWARC-Date: 2021-03-04T05:06:07Z"
    header += f"\nContent-Length: {len(text.encode())}\n\n"
    return (header.replace("\n", "\r\n") + text + "\r\n\r\n").encode()


def _tagged(word, space=" ", end="\n"):
    sentences = ("Ola broke the ice .", "Nobody at the café laughed .")
    tagged = ([word.format(n=n, w=w) for n, w in enumerate(s.split(), 1)] for s in sentences)
    return "".join(space.join(words) + end for words in tagged)


# The same two sentences. Each name starts with that of its format.
ANNOTATED = {
    "tagged as Brown": _tagged("{w}/nn-tl", end="\n\n\t"),
    "tagged by CLAWS": _tagged("{w}_NN1", end=" </s>\n"),
    "tagged with lemmas": _tagged("{w}_NN_x"),
    "tagged twice": _tagged("{w}_NN NCOMP", "\n", "\n\n"),
    "tagged in chunks": "=====\n" + _tagged("[ {w}/NN ]"),
    "columns": "-DOCSTART- -X- O\n\n" + _tagged("{w} NN B-NP", "\n", "\n\n"),
    "columns aligned": _tagged("doc/1   0  {n}  {w}   NN  *", "\n", "\n\n"),
    "conllu with more columns": _tagged("{n}\t{w}" + "\t_" * 8 + "\t*", "\n", "\n\n"),
    "conllu with trailing spaces": _tagged("{n}\t{w}" + "\t_" * 8 + "  ", "\n", "\n \n"),
    "conllu with fewer": "# global.columns = ID UPOS FORM\n" + _tagged("{n}\tX\t{w}", "\n", "\n\n"),
    "sentences": "1\tOla broke the ice.\n2\tNobody at the café laughed.\n",
    "wiki": '<doc id="7" title="Q &amp; A">\nOla broke the ice.\n</doc>\n'
    '<doc id="8" title="B">\nNobody at the café laughed.\n\n</doc>\n',
    "tei": "<TEI><teiHeader>No</teiHeader><text><p>Ola broke\nthe <pb/><hi>ice</hi>.</p>"
    "<p>Nobody at the café laughed.</p></text></TEI>",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}Ola broke\n\n"
    "2\n00:00:02,100 --> 00:00:04,000\nthe <i>ice</i>.\nNobody at the café laughed.\n",
    "subtitles that roll": "WEBVTT\n\nNOTE a remark\n\ncue1\n00:01.000 --> 00:02.000\n"
    "<v Kim>Ola<00:01.500><c> broke the ice</c>\n\n00:02.000 --> 00:02.010\nOla broke the ice\n \n"
    "\n00:02.010 --> 00:04.000\nOla broke the ice\nNobody at the café laughed\n",
}
