"""The shapes of things: small 3D models, built from convex solids."""
