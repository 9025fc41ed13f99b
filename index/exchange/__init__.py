"""Import and export, and the readers of workbooks and price tables, which the crawler uses too."""
