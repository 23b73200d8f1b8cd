"""SNAP-tFDP (arXiv 2608.01907): Student-t forces with sampled repulsion, on several levels."""
