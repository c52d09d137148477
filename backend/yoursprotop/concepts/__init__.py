"""What a model has learned and how to change it: index, galleries, detection, splits."""
