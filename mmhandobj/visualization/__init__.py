"""Pictures. Images are (H, W, 3) uint8 in BGR order throughout."""
