"""From the lines of pages to the blocks of an outline."""
