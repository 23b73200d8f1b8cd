"""Fling (Inal and Probst, arXiv 2608.08876): position = network(features of the node)."""
