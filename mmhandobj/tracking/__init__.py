"""Following hands and held objects through a video. It runs no model and opens no file."""
