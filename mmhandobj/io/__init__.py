"""Reading and writing images, videos, masks and text, and claiming an output folder."""
