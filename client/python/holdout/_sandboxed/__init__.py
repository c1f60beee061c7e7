"""Programs that run in a runner's sandbox. Each stands alone, and imports nothing of Holdout."""
