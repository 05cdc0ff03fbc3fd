"""The built-in knowledge base: model-written clauses, potentially abusive ones beside lawful look-alikes.

There is one folder per language and one TOML file per topic. Each table is a group of related clauses, which
cross-validation keeps in one fold. Its keys are `fair`, a category, or two categories joined by `+`, and each
value holds one clause per line:

    [short-period]
    legal-guarantee = '''
    Las fallas de fábrica se cubren por treinta días.
    '''
    fair = '''
    Las fallas de fábrica se cubren por seis meses.
    '''

The clauses are written from the statute. None may come from a real merchant or from evaluation data.
"""

from analysis.examples.loading import SOURCE, builtin_examples

__all__ = ["SOURCE", "builtin_examples"]
