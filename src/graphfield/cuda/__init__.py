"""snap-tfdp on an NVIDIA card, through CuPy."""
