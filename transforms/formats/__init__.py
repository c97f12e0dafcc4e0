"""A module or folder for each format that gives an outline. `registry` lists them."""
