"""Following lines of text from frame to frame, and telling when their strokes change."""
