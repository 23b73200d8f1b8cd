"""Files and foreign objects in, files out. No other layer knows their types."""
