"""Timings and scores beside the peers. See docs/benchmarks.md."""
