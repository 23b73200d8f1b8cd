"""`graphfield serve`: positions over HTTP."""
