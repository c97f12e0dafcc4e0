"""Record types and Arrow schemas. Imports nothing else of the project."""
