"""Describes frames, values and exceptions as JSON, in the shapes of the server's model.

This package is also sent as source to debuggers in other processes, so it imports only itself and
the standard library.
"""
