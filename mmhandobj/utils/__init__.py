"""General helpers: errors, paths, progress, prefetching, precision."""
