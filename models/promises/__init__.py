"""The trainer of the promise model."""
