"""What solvers answer with: `Solution`, its stores of values and its sources of moves."""
