"""Running a hunt on a campaign: what it may do, where its time goes, and how far it is."""
