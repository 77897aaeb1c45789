"""The 2016 paper's methods and its baselines, each fitted idiom by idiom."""
