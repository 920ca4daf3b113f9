"""`decision-ra live`: pages that follow a game or a batch by reading its folder."""
