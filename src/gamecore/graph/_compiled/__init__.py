"""The solvers for rules that run without Python."""
