"""Fitting a model: the feature pass, the head and the class weights."""
