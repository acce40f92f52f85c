"""Django’s SQLite backend, with a steadier way to wait for the lock."""
