"""Fruchterman-Reingold: E = sum over edges of w d³ / 3k, less sum over pairs of k² ln d."""
