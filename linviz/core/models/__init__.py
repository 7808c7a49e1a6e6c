"""What weights say about points."""
