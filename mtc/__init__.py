"""Routes an office's mail to JRWA classes and ongoing cases."""
