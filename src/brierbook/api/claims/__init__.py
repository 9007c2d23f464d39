"""What a door calls for public claims."""
