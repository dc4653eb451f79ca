"""What a finished run has to say: the trained network's loss, and why it may still fit badly."""
