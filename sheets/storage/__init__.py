"""Where the user's data is kept, and reading and writing whole files safely."""
