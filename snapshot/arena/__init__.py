"""What runbooks written for the `openra-arena` snapshot expect, on top of decision-ra."""
