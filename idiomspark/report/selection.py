"""Which rows a command looks at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from idiomspark.report.conditions import Condition
from idiomspark.report.sql import all_of, literal, literals


@dataclass(frozen=True)
class Selection:
    """Names are spelled as in the output. An empty field lets every row through."""

    idioms: Sequence[str] = ()
    label: str | None = None
    min_score: float | None = None
    max_score: float | None = None
    conditions: Sequence[Condition] = ()
    unique: bool = False  # `repeats.uses` heeds it

    def within(self, documents: str) -> "Selection":
        return replace(self, conditions=[*self.conditions, Condition(documents)])

    def where(self, uses: str) -> "Selection":
        return replace(self, conditions=[*self.conditions, Condition(uses, of_documents=False)])

    @property
    def of_documents(self) -> str:
        """The SQL condition that holds for both tables."""
        return all_of(condition.sql for condition in self.conditions if condition.of_documents)

    @property
    def of_idioms(self) -> str:
        return f"idiom IN ({literals(self.idioms)})" if self.idioms else "true"

    @property
    def of_occurrences(self) -> str:
        terms = {
            self.of_idioms: True,
            f"label = {literal(self.label)}": self.label is not None,
            f"score >= '{self.min_score!r}'::DOUBLE": self.min_score is not None,
            f"score <= '{self.max_score!r}'::DOUBLE": self.max_score is not None,
        }
        applying = (term for term, applies in terms.items() if applies)
        return all_of([*applying, *(condition.sql for condition in self.conditions)])
