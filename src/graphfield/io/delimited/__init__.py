"""Text tables as people save them: CSV, TSV and columns parted by spaces."""
