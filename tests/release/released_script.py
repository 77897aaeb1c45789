"""Uses every public function and option of release 0.1.0. Never change what is here; only add.

It runs in a copy of `stored/`, with a Spark context open.
"""

import shlex

import idiomspark
from idiomspark.cli import main

JOB = "--overwrite --master local[1] --conf spark.ui.enabled=false --s3-region eu-west-1"
S3 = "--s3-endpoint http://127.0.0.1:9 --s3-region eu-west-1"
CORPUS = (
    "--input corpus --format jsonl --text-field text --id-field id --genre-field genre "
    "--year-field year --strict"
)
CHOICES = "--lexicon lexicon.csv --model model --method p_idf --paraphrases paraphrases"
FILTERS = (
    "--idiom hit_roof --label I --min-score 0.1 --max-score 1 --genre 'd*' letter "
    f"--year 2000-2005 --overwrite {S3}"
)
LABELS = "--labels sheet.csv --lexicon lexicon.csv --min-confidence 0.5 --bnc corpus"
VECTORS = "--vectors vectors --max-words 500"
COMMANDS = [
    f"classify {CORPUS} {CHOICES} --idiom 'hit the roof' --kind vnc --encoder unused --no-text "
    f"--resume --task-bytes 4096 --output new/a {JOB} {S3}",
    "classify --config job.toml --output new/b",
    f"classify --reclassify output {CHOICES} --output new/c",
    f"train {LABELS} {VECTORS} --split train --method all --encoder unused --output new/d {JOB}",
    f"train {LABELS} --extend model --output new/e",
    "paraphrases --lexicon lexicon.csv --method idiomsim --vectors vectors --top 2 --alpha 0.5 "
    f"--threshold 0.1 --encoder unused --pairs pairs_dev.csv --output new/f {JOB}",
    f"embeddings {CORPUS} --dimensions 4 --window 2 --min-count 1 --max-words 50 --epochs 1 "
    f"--skip-gram --seed 1 --threads 1 --output new/g {JOB}",
    f"evaluate {LABELS} --model model --method fast "
    f"--idiom hit_roof --found-only --seed 1 --output new/h {JOB}",
    f"evaluate {LABELS} --extend model --method gmm --protocol folds --folds 2 --output new/i",
    f"evaluate --pairs pairs_dev.csv pairs_test.csv --lexicon lexicon.csv {VECTORS} "
    "--method cos_sim --encoder unused --output new/j",
    f"text 'The cook hit the roof.' --json --explain {CHOICES} --idiom hit_roof --kind vnc "
    "--encoder unused",
    "lookup temper --meaning --top 2 --json --lexicon lexicon.csv --paraphrases paraphrases",
    f"kwic output {FILTERS} --sort random --seed 1 --limit 5 --width 9 --format csv --output k.csv",
    f"stats output {FILTERS} --by idiom genre year --sort name --top 5 --format jsonl --output s",
    "stats output --by total --limit 1",
    f"report output --title Notes --examples 1 --output r.html --overwrite {S3}",
    f"sample output {FILTERS} -n 2 --order uncertain --seed 1 --per-idiom 2 --predictions "
    "--exclude sheet.csv --format tsv --output more.tsv",
]
# These need more rows than the stored files have, so they are only parsed.
PARSED = [
    "evaluate --protocol 2016 --runs 2 --train-size 5",
    "evaluate --protocol splits --split-column fold --train-split a --test-split b",
    "evaluate --protocol idioms",
    "sample output --size 3",
]
KEYWORDS = {
    "lexicon": "lexicon.csv",
    "model": "model",
    "method": "fast",
    "paraphrases": "paraphrases",
    "encoder": None,
    "idioms": ["hit the roof"],
    "kind": "vnc",
}


def failed_commands():
    calls = [*COMMANDS, *(f"{call} --help" for call in PARSED)]
    return [call for call in calls if main(shlex.split(call)) != 0]


def classified(session):
    assert issubclass(idiomspark.UsageError, idiomspark.IdiomsparkError)
    rows: list[idiomspark.Row] = idiomspark.classify(["The cook hit the roof."], **KEYWORDS)
    df = session.sql("SELECT 7 id, 8 other, 'The cook hit the roof.' body")
    uses = idiomspark.classify_dataframe(df, "body", key_columns=["id"], **KEYWORDS)
    return rows[0], uses.first().asDict(recursive=True)
