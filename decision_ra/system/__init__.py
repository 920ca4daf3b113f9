"""Files, processes, secrets and text, handled safely."""
