"""What the operating system and the CPU provide: cores, memory, files and the terminal."""
