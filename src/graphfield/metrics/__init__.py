"""Scores of a drawing. All leave out pairs in different components, and sample large graphs."""
