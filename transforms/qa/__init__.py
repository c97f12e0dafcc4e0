"""Question answering over an output folder: retrieval, annotations, reading and training."""
