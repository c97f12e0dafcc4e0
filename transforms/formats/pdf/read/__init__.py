"""What a PDF holds: glyphs, drawing and metadata."""
