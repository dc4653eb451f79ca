"""What every other folder needs: checks on input, errors, progress bars and the conventions of a model."""
