"""How a phone finds the page."""

import ipaddress
from typing import TextIO

import ifaddr
import segno

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun", "hyper-v")


def reachable_address(listening_on: str) -> str:
    """For a server that listens everywhere, the address most likely to be on the network that a phone shares."""
    everywhere = ipaddress.ip_address(listening_on)
    if not everywhere.is_unspecified:
        return listening_on
    ranked = []
    for adapter in ifaddr.get_adapters():
        for found in adapter.ips:
            address = ipaddress.ip_address(found.ip if isinstance(found.ip, str) else found.ip[0])
            if address.version == everywhere.version and not address.is_link_local:
                virtual = adapter.nice_name.lower().startswith(VIRTUAL)
                ranked.append((address.is_loopback, virtual, not address.is_private, str(address)))
    return min(ranked, key=lambda entry: entry[:3])[3]


def draw_qr_code(link: str, terminal: TextIO) -> None:
    segno.make_qr(link).terminal(terminal, border=2, compact=True)
