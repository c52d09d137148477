"""Photo collections: their layouts, their files and the generated demo."""
