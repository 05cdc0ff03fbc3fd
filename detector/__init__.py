"""The fast gate: is this clause potentially abusive?"""
