"""What a campaign hunts for, and so what each result is worth."""
