"""The archive as flat rows, read a batch at a time so that memory does not grow with it."""
