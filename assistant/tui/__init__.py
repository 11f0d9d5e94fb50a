"""The terminal app. `backend` talks to `Assistant`; everything else shows things and passes on what the user does."""
