"""The lxml tree of an HTML or XML document, for following XPaths."""
