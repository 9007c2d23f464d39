"""Other products' exports. Each reader says which of a product's columns play our roles."""
