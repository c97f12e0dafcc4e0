"""Reading inputs and writing datasets."""
