"""Solutions as sorted, packed integers: what compiled rules give, and what a file holds."""
