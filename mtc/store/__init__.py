"""The database, the originals and their backup."""
