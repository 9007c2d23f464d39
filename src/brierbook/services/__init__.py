"""Talk to outside services."""
