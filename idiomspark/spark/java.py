"""Checks for a Java that Spark can run on. `python -m idiomspark.spark.java` runs the check."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata

from idiomspark.errors import IdiomsparkError

LEAST_VERSION = 17
_NEWEST_FOR_SPARK_4_0 = 22  # its Hadoop calls Subject.getSubject, which later Javas refuse
_REMEDY = (
    f"Spark needs Java {LEAST_VERSION} or newer. Install it (Debian, Ubuntu: `apt install "
    "openjdk-17-jre-headless`; macOS: `brew install openjdk@17`; conda: `conda install -c "
    "conda-forge openjdk=17`), and point JAVA_HOME at it if it is not the `java` on your PATH"
)


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=os.path.join(home, "bin") if home else None)
    if java is None:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise IdiomsparkError(f"there is no Java {where}. {_REMEDY}")
    answer = subprocess.run([java, "-version"], capture_output=True, text=True, check=False)
    version = re.search(r'version "(?:1\.)?(\d+)', answer.stderr + answer.stdout)
    if answer.returncode:
        raise IdiomsparkError(f"{java} does not start. {_REMEDY}")
    if version and int(version[1]) < LEAST_VERSION:
        raise IdiomsparkError(f"{java} is Java {version[1]}. {_REMEDY}")
    if version and int(version[1]) > _NEWEST_FOR_SPARK_4_0 and _has_spark_4_0():
        raise IdiomsparkError(
            f"{java} is Java {version[1]}, on which Spark 4.0 fails. Upgrade Spark (`pip install "
            "--upgrade pyspark`), or point JAVA_HOME at Java 17 or 21"
        )


def _has_spark_4_0() -> bool:
    """Before the install there is no Spark yet, and pip will take the newest."""
    return any(found.version.startswith("4.0.") for found in metadata.distributions(name="pyspark"))


if __name__ == "__main__":
    try:
        check_java()
    except IdiomsparkError as error:
        sys.exit(f"idiomspark: {error}")
