"""What every kernel stands on: compilation, threads, random hashes, points, progress."""
