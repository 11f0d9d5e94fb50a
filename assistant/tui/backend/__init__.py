"""The app's calls to `Assistant`, each made off the thread that paints."""
