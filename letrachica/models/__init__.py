"""Loading, training and evaluating the analyzer."""
