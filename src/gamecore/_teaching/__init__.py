"""Words, charts, pictures, explanations, claims and patterns for solved games."""
