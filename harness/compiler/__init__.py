"""The bot compiler: a `@compiled` class's own methods, as machine code."""
