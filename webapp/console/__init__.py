"""The editors' console, at /admin/."""
