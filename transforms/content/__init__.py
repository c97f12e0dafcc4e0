"""Main content: node features, the classifier and the boundary search."""
