"""The trainer of the relation model."""
