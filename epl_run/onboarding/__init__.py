"""What a team should pass on to a newcomer, and the set-up steps that a newcomer gets from it."""
