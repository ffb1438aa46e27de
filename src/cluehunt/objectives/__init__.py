"""The objectives, which say what a campaign hunts for and what each result is worth."""
