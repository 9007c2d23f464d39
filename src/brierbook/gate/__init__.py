"""The one place that decides what a viewer may see."""
