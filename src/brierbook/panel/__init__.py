"""A house forecaster made of language models, which learns from its record as Seldon Vault does."""
