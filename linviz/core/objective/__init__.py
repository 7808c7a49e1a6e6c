"""The function that training minimizes."""
