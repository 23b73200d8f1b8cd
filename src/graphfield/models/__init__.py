"""Fitted Fling models: fit one, grow its map, store it."""
