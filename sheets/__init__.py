"""Reading sheets and rules files, the roster, and writing files safely."""
