"""Sector studies: the shares in a frozen sample, and their workbook."""
