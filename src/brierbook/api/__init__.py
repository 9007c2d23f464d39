"""The library: check the arguments, call the layers below, and return their results."""
