"""An arena where language models play Red Alert."""
