"""Test files for a contest, and the judge that runs a program on them."""
