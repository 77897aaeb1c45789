"""A module for each job, with one frozen settings dataclass and one `run()`."""
