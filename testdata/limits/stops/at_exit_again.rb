def again = at_exit { again }
again
