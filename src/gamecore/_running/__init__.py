"""Runs a program under test for the judges of Joc11 and Sah, and leaves nothing of it alive."""
