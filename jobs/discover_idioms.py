"""spark-submit jobs/discover_idioms.py --help"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))  # a clone needs no install

from idiomspark.cli import main

sys.exit(main(["discover", *sys.argv[1:]]))
