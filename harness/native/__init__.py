"""Where numba is taught about us: records, raw calls, views, and the bot compiler."""
