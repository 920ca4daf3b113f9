"""Every page's templates, styles and scripts, and the loader that fills them in with plain data."""
