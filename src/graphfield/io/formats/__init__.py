"""One module for each format. Readers make a `Contents`; writers list a graph with positions."""
