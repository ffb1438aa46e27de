"""What a campaign hunts for."""
