"""PTransforms, and the plain algorithms behind them."""
