"""One decision for each sentence: the rules' answers and the models' scores become a probability, and then findings."""
