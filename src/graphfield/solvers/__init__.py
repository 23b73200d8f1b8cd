"""Layout methods. Each draws the components of a batch, each in a frame of its own."""
