"""Show an idiom's meaning and paraphrases, or find the idioms that have a meaning."""

import argparse
import json
from typing import Any

from idiomspark.cli.options import add_encoding_option, add_lexicon_options, positive
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.entries import Entry, Lexicon
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.search import search
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.pipeline.glossary import Glossary
from idiomspark.text.english.wordclasses import is_content
from idiomspark.text.tokens import split_words
from idiomspark.vectors.files import load_vectors

_MOST_NAMESAKES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", help='an idiom ("cloud nine") or a meaning ("extremely happy")')
    add("--meaning", action="store_true", help="search by meaning, even if an idiom is so named")
    add("--top", metavar="N", type=positive, default=10, help="how many to show (default: 10)")
    add("--json", action="store_true", help="print a JSON list")
    add_lexicon_options(add, "your own idioms")
    add_encoding_option(add, "your lexicon files")
    add("--paraphrases", metavar="DIR", help="an output of `paraphrases` (default: built-in)")


def run(arguments: argparse.Namespace) -> None:
    query, lexicon = (
        " ".join(arguments.query),
        load_lexicon(arguments.lexicon, arguments.add_lexicon or (), arguments.encoding),
    )
    named = [] if arguments.meaning else _by_name(query, lexicon)
    scored = [(e, None) for e in named] or search(query, lexicon, load_vectors(), arguments.top)
    if not scored:
        raise IdiomsparkError(f"no idiom in {lexicon.source} is called or means {query!r}")
    found = Lexicon(entry for entry, _ in scored)
    known = load_lexicon()
    glossary = Glossary.of(found, load_paraphrases(arguments.paraphrases), known)
    results = [_result(entry, score, glossary) for entry, score in scored]
    if arguments.json:
        print(json.dumps(results, indent=1))
    elif named:
        print("\n\n".join(map(_describe, results)))
    else:
        width = max(len(result["idiom"]) for result in results)
        print("\n".join(f"{r['idiom']:{width}}  {r['definition'] or ''}" for r in results))


def _by_name(query: str, lexicon: Lexicon) -> list[Entry]:
    """The entry of that name, else the few whose only content words are the query's."""
    if entry := lexicon.find(query):
        return [entry]
    asked, *names = split_words([query, *(entry.idiom for entry in lexicon)])
    content = list(filter(is_content, asked))
    namesakes = [
        entry
        for entry, name in zip(lexicon, names, strict=True)
        if set(asked) <= set(name) and content == list(filter(is_content, name))
    ]
    return namesakes if len(asked) > 1 and len(namesakes) <= _MOST_NAMESAKES else []


def _result(entry: Entry, score: float | None, glossary: Glossary) -> dict[str, Any]:
    paraphrases = glossary.paraphrases[entry.idiom]
    return {
        "idiom": entry.idiom,
        "definition": glossary.entries[entry.idiom].definition,
        "alternatives": entry.alternatives,
        "paraphrases": [{"idiom": idiom, "score": score} for idiom, score in paraphrases],
        "score": score,
    }


def _describe(result: dict[str, Any]) -> str:
    details = {
        "meaning": result["definition"],
        "also": ", ".join(result["alternatives"]),
        "paraphrases": ", ".join(paraphrase["idiom"] for paraphrase in result["paraphrases"]),
    }
    return "\n".join([result["idiom"], *(f"  {k}: {v}" for k, v in details.items() if v)])
