"""What the weights say."""
