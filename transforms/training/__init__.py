"""Training and scoring the main-content model."""
