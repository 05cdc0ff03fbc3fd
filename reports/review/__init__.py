"""What a reviewer works with: the queue's pages, and the sheet and figures of a coded sample."""
