"""`fast`, the default method: a logistic regression that needs no encoder."""
