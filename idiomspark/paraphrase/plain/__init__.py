"""Puts a use of an idiom in plain words, by rule, from its sense's plain phrase."""
