"""Grids, headers, numbers and cells, for every format."""
