"""Parsing in other processes, so that a page which hangs or crashes a parser costs only itself."""
