"""Programs on top of the tables: analysis, annotated games, practice and the UCI engine."""
