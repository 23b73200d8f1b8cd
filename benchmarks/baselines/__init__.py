"""The published methods, written plainly: the times to beat."""
