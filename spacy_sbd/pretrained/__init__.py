"""The bundled weights and their model card."""
