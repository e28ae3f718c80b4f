"""The little Python that must run inside SCons."""
