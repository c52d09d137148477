"""What goes into and comes out of every interface. Nothing here needs torch."""
