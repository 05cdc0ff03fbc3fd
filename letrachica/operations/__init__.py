"""Looking after an archive that runs unattended: the schedule, its health, and copies of it."""
