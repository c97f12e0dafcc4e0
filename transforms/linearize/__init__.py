"""From an outline to text, Markdown, passages, tables and figures."""
