"""A program that plays over its standard input and output."""
