"""Print the edge list of a made-up social network: groups within towns within regions."""

import sys

import numpy as np

PEOPLE, TIES = 60_000, 330_000
CIRCLES = {40: 0.62, 500: 0.3, 6000: 0.075, PEOPLE: 0.005}  # size: share of the ties

random = np.random.default_rng(1)
first = random.integers(PEOPLE, size=TIES)
circle = random.choice(list(CIRCLES), TIES, p=list(CIRCLES.values()))
second = first // circle * circle + (circle * random.random(TIES) ** 2).astype(int)
np.savetxt(sys.stdout, np.column_stack([first, second]), "%d")
