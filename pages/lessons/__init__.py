"""Lessons as data: the file format, the figures that captions quote, and the built-in lessons."""
