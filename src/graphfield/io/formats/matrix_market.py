"""Matrix Market. Row i is node i, from 1; a matrix that is not square has two sets of nodes."""

import io
import re

import numpy as np
import scipy.io
import scipy.sparse

from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, chosen_names
from graphfield.io.contents import Contents
from graphfield.io.numbering import Numbered, two_sets
from graphfield.io.source import Source
from graphfield.io.text import to_utf8, with_line_feeds


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    data = with_line_feeds(to_utf8(source, source.whole()) + b"\n")
    # Network Repository leaves a % off the banner.
    data = re.sub(rb"\A\s*%(?=MatrixMarket)|\A\s+%%", b"%%", data, count=1)
    # SciPy would cut off the fractions in a file that wrongly calls its values integers.
    data = re.sub(rb"\A([^\n]*)integer", rb"\1real", data, count=1, flags=re.IGNORECASE)
    if b"\0" in data:
        raise source.error("this is not a text file")
    try:
        height, width, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
        source.check_implied(max(height, width), "nodes")
        if entries > len(data):
            raise ValueError(f"it is too short for its {entries:,} entries")
        if symmetry != "general" and height != width:
            raise ValueError("a symmetric matrix must be square")
        matrix = scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(data), spmatrix=False))
    except GraphfieldError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        remedy = "if its rows are only edges, pass --format edgelist"
        raise source.error(f"this is not valid Matrix Market ({error}); {remedy}") from None
    # SciPy mirrors a symmetric matrix, after the entries that the file has.
    given = slice(entries) if layout == "coordinate" else matrix.row >= matrix.col
    given = slice(None) if symmetry == "general" else given
    rows, columns = matrix.row[given], matrix.col[given]
    values = {} if field == "pattern" else {DEFAULT_WEIGHT: matrix.data[given]}
    ids = np.arange(1, height + 1)
    numbered: Numbered = (ids, rows, columns)
    if height != width:
        numbered = two_sets(ids, rows, np.arange(1, width + 1), columns)
    table = EdgeTable(*numbered, values, directed=symmetry == "general" and height == width)
    weight, length = chosen_names(list(values), choices)
    report = {"format": "Matrix Market", "weight": weight, "length": length}
    return Contents(table, weight, length, report)
