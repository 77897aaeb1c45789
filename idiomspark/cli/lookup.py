"""Show an idiom's senses and paraphrases, or find the idioms that have a meaning."""

import argparse
import json

from idiomspark.cli.options import add_encoding_option, add_lexicon_options, positive
from idiomspark.errors import IdiomsparkError
from idiomspark.lexicon.files import load_lexicon
from idiomspark.paraphrase.table import load_paraphrases
from idiomspark.pipeline.dictionary import Dictionary, EntryRecord, Suggestion
from idiomspark.pipeline.glossary import Paraphrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", help='an idiom ("cloud nine") or a meaning ("extremely happy")')
    add("--meaning", action="store_true", help="search by meaning, even if an idiom is so named")
    add_search_options(parser)
    add("--paraphrases", metavar="DIR", help="an output of `paraphrases` (default: built-in)")


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--top", metavar="N", type=positive, default=10, help="how many to show (default: 10)")
    add("--json", action="store_true", help="print a JSON list")
    add_lexicon_options(add, "your own idioms")
    add_encoding_option(add, "your lexicon files")


def open_dictionary(arguments: argparse.Namespace, paraphrases: str | None = None) -> Dictionary:
    lexicon = load_lexicon(arguments.lexicon, arguments.add_lexicon or (), arguments.encoding)
    return Dictionary(lexicon, load_paraphrases(paraphrases))


def run(arguments: argparse.Namespace) -> None:
    query, dictionary = " ".join(arguments.query), open_dictionary(arguments, arguments.paraphrases)
    named = [] if arguments.meaning else dictionary.named(query)
    meant = [] if named else dictionary.suggest(query, arguments.top, "fast")
    if not named and not meant:
        source = dictionary.lexicon.source
        raise IdiomsparkError(f"no idiom in {source} is called or means {query!r}")
    records = [dictionary.record(entry.idiom) for entry in named]
    if arguments.json:
        results = [{**record, "score": None} for record in records]
        results += [{**dictionary.record(found["idiom"]), **found} for found in meant]
        print(json.dumps(results, indent=1))
    else:
        print("\n\n".join(map(_describe, records)) or listing(meant))


def listing(suggestions: list[Suggestion]) -> str:
    width = max(len(found["idiom"]) for found in suggestions)
    return "\n".join(f"{s['idiom']:{width}}  {s['meaning'] or ''}".rstrip() for s in suggestions)


def _describe(record: EntryRecord) -> str:
    senses = record["senses"]
    lines = [record["idiom"]]
    for sense in senses:
        number = f" {sense['sense']}" if len(senses) > 1 else ""
        notes = ", ".join(filter(None, [sense["part_of_speech"], sense["sentiment"]]))
        lines.append(f"  meaning{number}: {sense['definition']}" + (f" ({notes})" if notes else ""))
        lines += _details("    ", plain=sense["plain"], paraphrases=_names(sense["paraphrases"]))
    unplaced = "" if senses else _names(record["paraphrases"])
    lines += _details("  ", paraphrases=unplaced, also=", ".join(record["alternatives"]))
    return "\n".join(lines)


def _details(indent: str, **values: str | None) -> list[str]:
    return [f"{indent}{name}: {value}" for name, value in values.items() if value]


def _names(paraphrases: list[Paraphrase]) -> str:
    return ", ".join(paraphrase["idiom"] for paraphrase in paraphrases)
