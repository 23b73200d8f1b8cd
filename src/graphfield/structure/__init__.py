"""Graph algorithms that solvers, readers and scores build on."""
