"""Running a trained model on images and videos, and writing its results."""
