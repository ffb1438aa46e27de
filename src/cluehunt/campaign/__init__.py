"""What a hunt stores: one SQLite file, with the code that writes, reads and checks it."""
