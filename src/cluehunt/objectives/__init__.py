"""What a campaign hunts for. It lies below `campaign`, whose readers need it to rank puzzles."""
