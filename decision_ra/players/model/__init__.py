"""A language model behind OpenRouter or any OpenAI-compatible server."""
