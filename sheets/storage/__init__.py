"""Where the user's data is kept, reading and writing whole files safely, and the cells of a CSV file."""
