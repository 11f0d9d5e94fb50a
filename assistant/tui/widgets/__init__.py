"""The parts that screens are made of. They know nothing of the store or the models."""
