"""The Beam pipelines of the commands other than `extract`."""
