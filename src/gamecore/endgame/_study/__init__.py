"""The chess user's work: mining endings, training data, annotated games and practice."""
