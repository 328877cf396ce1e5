loop { at_exit {} }
