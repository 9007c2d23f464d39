"""Prose as people save it, and feeds: each as its text, with its date and link."""
