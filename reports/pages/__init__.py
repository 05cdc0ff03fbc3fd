"""The pages, the same whether they are served, written to a folder or packed in one file."""
