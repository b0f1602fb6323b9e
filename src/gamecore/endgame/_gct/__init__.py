"""The file of depths to mate (docs/table-format.md)."""
