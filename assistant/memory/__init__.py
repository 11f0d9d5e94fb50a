"""The store, its migrations, recall and erasure. The only package that touches LanceDB."""
