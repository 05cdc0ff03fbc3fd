"""Rules for what the statute fixes in numbers or plain words."""
