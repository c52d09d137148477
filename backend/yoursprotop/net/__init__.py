"""The network: backbone, head, patch geometry and their saved forms."""
