"""What is known about a speaker: facts, inferences, conflicts, refinements, the profile and traits."""
