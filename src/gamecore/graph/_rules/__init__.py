"""Reads a user's rules in each of their forms, and checks what they give back."""
