"""Text, LaTeX, HTML and small SVG pictures, made from plain labels and numbers."""
