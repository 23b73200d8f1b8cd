"""The interactive viewer: one HTML file, made of the modules beside this one and a graph's data."""
