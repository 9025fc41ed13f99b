"""A small generated web on this computer, which `seeds: [sample]` stands for."""

from crawler.sample.server import serve_sample
from tussah_core.topic.sample import SAMPLE_HOSTS as HOSTS

# The trade portal. Every other site is found through links.
SEEDS = [f"http://{HOSTS[0]}/"]

__all__ = ["HOSTS", "SEEDS", "serve_sample"]
