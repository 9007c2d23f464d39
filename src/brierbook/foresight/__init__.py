"""Score predictions that a pair will appear in a registry, by GaiaLab's forward-skill method."""
