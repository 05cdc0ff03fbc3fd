"""The operator's page of what needs a decision. It is never public."""
