"""PDF: from bytes to an outline with tables and figures."""
