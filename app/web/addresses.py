"""This computer's addresses on its networks, ranked by how likely a phone at the table is to reach them."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import psutil

# The usual names of adapters that lead to a virtual machine, a container or a VPN, on any system.
_VIRTUAL_NAME = re.compile(
    r"vethernet|virtual|vmware|hyper-v|vpn|tailscale|zerotier|wireguard|hamachi|nordlynx|mullvad|warp"
    r"|^(vmnet|vboxnet|vnic|bridge\d|virbr|docker|podman|br-|veth|lx[cd]br|u?tun|tap|wg|zt|ppp|ipsec)",
    re.IGNORECASE,
)
_WIRELESS_NAME = re.compile(r"wi-?fi|wireless|^wl", re.IGNORECASE)
# Windows may call a virtual adapter just "Ethernet 2", but its hardware address names its maker.
# These are VirtualBox, VMware, Hyper-V, Parallels and OpenVPN's TAP driver.
_VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56", "00:15:5d", "00:1c:42", "00:ff")
_VIRTUAL_NETWORKS = (
    IPv4Network("192.168.56.0/24"),  # VirtualBox's host-only network
    IPv4Network("100.64.0.0/10"),  # Tailscale and other VPNs
)
# Home routers mostly use the first of these, and seldom the last.
_PRIVATE_NETWORKS = (IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"), IPv4Network("172.16.0.0/12"))


class _Rank(NamedTuple):
    """The lowest rank is the likeliest address. Earlier fields count first."""

    is_virtual: bool
    is_wired: bool
    network: int


def lan_addresses() -> dict[str, str]:
    """Each usable IPv4 address with its adapter's name, the likeliest for the table's Wi-Fi first.

    The ranking is a guess, so no address is left out for looking virtual. Nothing is sent on any network.
    """
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    ranked: list[tuple[_Rank, str, str]] = []
    for adapter, entries in psutil.net_if_addrs().items():
        if adapter not in running:
            continue
        hardware = next((entry.address for entry in entries if entry.family == psutil.AF_LINK), "")
        for entry in entries:
            if entry.family != socket.AF_INET:
                continue
            address = IPv4Address(entry.address)
            if address.is_loopback or address.is_link_local:
                continue
            is_tunnel = entry.netmask == "255.255.255.255" or entry.ptp is not None
            rank = _Rank(
                is_virtual=is_tunnel or _looks_virtual(adapter, hardware, address),
                is_wired=not _WIRELESS_NAME.search(adapter),
                network=_place_of_network(address),
            )
            ranked.append((rank, entry.address, adapter))
    return {address: adapter for _, address, adapter in sorted(ranked)}


def _looks_virtual(adapter: str, hardware: str, address: IPv4Address) -> bool:
    return (
        _VIRTUAL_NAME.search(adapter) is not None
        or hardware.lower().replace("-", ":").startswith(_VIRTUAL_HARDWARE)
        or any(address in network for network in _VIRTUAL_NETWORKS)
    )


def _place_of_network(address: IPv4Address) -> int:
    places = (place for place, network in enumerate(_PRIVATE_NETWORKS) if address in network)
    return next(places, len(_PRIVATE_NETWORKS))
