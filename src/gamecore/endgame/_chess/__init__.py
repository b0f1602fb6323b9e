"""The rules of chess: positions, FEN, material and notation."""
