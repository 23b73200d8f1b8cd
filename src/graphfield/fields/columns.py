"""The columns of the table of features, and of a component's chart."""

LANDMARKS, N_AXES, N_PROBES = 64, 8, 6
PROBE_DEPTHS = 6  # each is the last one smoothed; only the first tells twins apart

START = slice(0, 3)  # a rough position, which the network corrects
AXES = slice(START.stop, START.stop + N_AXES)  # principal components of the squared distances
SIZE = AXES.stop
DEGREE = SIZE + 1
REMOTENESS = DEGREE + 1  # the mean distance to the landmarks
# The columns from here on mean something else in each graph.
DISTANCES = slice(REMOTENESS + 1, REMOTENESS + 1 + LANDMARKS)  # these never saturate
POTENTIALS = slice(DISTANCES.stop, DISTANCES.stop + LANDMARKS)
PROBES = slice(POTENTIALS.stop, POTENTIALS.stop + N_PROBES * PROBE_DEPTHS)

# A chart has a row for each landmark: where it lies, and how the distance to it enters the axes.
CENTRE = 3
CHART_WIDTH = CENTRE + 1 + N_AXES


def has_probes(width: int) -> bool:
    return width == PROBES.stop
