"""What a workspace keeps: its database, its secrets and its folders."""
