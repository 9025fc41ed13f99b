"""How the crawler presents itself to sites, and how much it takes from them."""

from tussah_core import __version__

ROBOT_NAME = "Tussah"
MAX_BYTES = 20 << 20
TIMEOUT = 30


def user_agent(contact: str = "") -> str:
    about = "; ".join(filter(None, ["topic search crawler", " ".join(contact.split())]))
    return f"{ROBOT_NAME}/{__version__} ({about})"
