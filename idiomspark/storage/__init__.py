"""Where bytes come from and go to: file systems, small tables, manifests and publishing."""
