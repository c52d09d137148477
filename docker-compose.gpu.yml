# One worker takes every GPU of the machine. Do not scale it: each copy would offer them all again.
services:
  worker:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
