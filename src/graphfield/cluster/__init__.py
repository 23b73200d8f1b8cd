"""snap-tfdp on a Dask cluster. Workers keep the edges, and the caller a few values a node."""
