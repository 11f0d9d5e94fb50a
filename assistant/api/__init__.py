"""`Assistant` and its parts: all that a front end or a program may use. Import them from `assistant` itself."""
