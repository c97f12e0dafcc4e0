"""HTML and XML: from bytes to node arrays, and from node arrays to an outline."""
