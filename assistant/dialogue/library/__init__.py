"""The sub-dialogues that the selector chooses between."""
