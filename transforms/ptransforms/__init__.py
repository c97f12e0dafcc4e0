"""The PTransforms: thin wrappers, and the only modules here that import Beam."""
