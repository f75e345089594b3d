"""A WHEP player on loopback."""

from contextlib import asynccontextmanager

import aiohttp
from aiortc import RTCSessionDescription

from streamtext.server.peer import listen_only_on, new_peer


async def offering(kind="video", servers=()):
    """A peer that wants to receive, and the transceiver on which it will."""
    peer = new_peer(servers)
    transceiver = peer.addTransceiver(kind, "recvonly")
    listen_only_on(transceiver.sender.transport.transport._connection, "127.0.0.1")
    await peer.setLocalDescription(await peer.createOffer())
    return peer, transceiver


@asynccontextmanager
async def watching(server_url, servers=()):
    """Gives the track of the first view."""
    peer, transceiver = await offering(servers=servers)
    async with aiohttp.ClientSession(server_url, raise_for_status=True) as http:
        reply = await http.post("/whep", data=peer.localDescription.sdp, headers={"Content-Type": "application/sdp"})
        await peer.setRemoteDescription(RTCSessionDescription(await reply.text(), "answer"))
        try:
            yield transceiver.receiver.track
            await http.delete(reply.headers["Location"])
        finally:
            await peer.close()
