"""PIP-Net's full training: two views, self-supervised pretraining, then sparse class weights."""
