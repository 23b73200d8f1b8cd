"""From a graph to positions, the same way for every method: split, start, solve, pack."""
