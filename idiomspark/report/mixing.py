"""What reading several outputs as one corpus calls for."""

from idiomspark.report.database import Output, Run
from idiomspark.report.sql import literal


def reconcile(output: Output) -> None:
    """Gives an entry one name in all outputs, and warns of what would skew their figures."""
    runs = output.runs
    if len(runs) == 1:
        return
    if len({run.lexicon for run in runs}) > 1:
        output.redefine("occurrences", [_renamed(output, n, run) for n, run in enumerate(runs)])
        output.warn("the outputs have different lexicons, so one may lack an idiom it never sought")
    deciders = {
        (r.record.get("method"), r.record.get("fingerprints", {}).get("model")) for r in runs
    }
    if len(deciders) > 1:
        output.warn("the outputs were labelled by different models or methods")
    [shared] = output.column(
        "SELECT count(*) FROM (SELECT 1 FROM documents GROUP BY hash(source, doc_id, words) "
        "HAVING min(hash(output)) < max(hash(output)))"
    )
    if shared:
        output.warn(f"{shared:,} document(s) are in more than one output, and count in each")


def _renamed(output: Output, number: int, run: Run) -> str:
    """The run's occurrences, with today's name for each former entry of the built-in lexicon."""
    from idiomspark.lexicon.files import load_lexicon

    view, lexicon = f"occurrences_{number}", load_lexicon()
    if run.settings.get("lexicon") or run.lexicon == lexicon.fingerprint:
        return f"FROM {view}"
    names = {form: e.idiom for e in lexicon for form in e.alternatives if not lexicon.has(form)}
    former = names.keys() & output.column(f"SELECT DISTINCT idiom FROM {view}")
    if not former:
        return f"FROM {view}"
    pairs = ", ".join(f"{literal(name)}: {literal(names[name])}" for name in former)
    return f"SELECT * REPLACE (coalesce(MAP {{{pairs}}}[idiom], idiom) AS idiom) FROM {view}"
