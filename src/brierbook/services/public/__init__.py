"""Thin adapters of the services that hold public data. Each checks what its service gets wrong."""
