"""Where the sample web lives. The ports are fixed, so that its URLs are the same in every run."""

SAMPLE_HOSTS = tuple(f"127.0.0.1:{port}" for port in range(28461, 28468))
SAMPLE_START = f"http://{SAMPLE_HOSTS[0]}/"  # The trade portal, which links to every other site.
