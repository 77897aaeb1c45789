"""The transformers behind `best` and `large`, and fine-tuning them. Each needs its extra."""
