"""What lies under the armies: terrain, ore, scars and fog."""
