"""Answers a WebRTC offer. Everything that reaches into aiortc and aioice is here, and their versions are bounded.

Left alone they ask a public STUN server, listen on every address but loopback, look up `.local` names by multicast,
and probe whatever addresses an offer lists. Here the peer listens only where the viewer reached the HTTP server, and
waits for the viewer to call it there. Only with a STUN server does it call the viewer, as crossing a NAT requires.
"""

import re
from collections.abc import Iterable
from typing import Any

from aiortc import (
    MediaStreamTrack,
    RTCConfiguration,
    RTCIceServer,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)

DTLS_1_2 = 0xFEFD
CANDIDATES = re.compile(r"^a=(candidate:|end-of-candidates).*\n?", re.MULTILINE)
PUBLIC_CANDIDATE = re.compile(r"a=candidate:\S+ 1 udp \d+ [\da-f.:]+ \d+ typ (srflx|relay)\b", re.IGNORECASE)
PROFILE = re.compile(r"^(a=fmtp:(\d+) .*profile-level-id=)([\da-f]{6})", re.IGNORECASE | re.MULTILINE)


def new_peer(servers: Iterable[RTCIceServer] = ()) -> RTCPeerConnection:
    return RTCPeerConnection(RTCConfiguration(iceServers=list(servers)))


def pruned(offer: str, *, crossing_nat: bool) -> str:
    """`offer` without the addresses that are not to be called."""
    return CANDIDATES.sub(lambda line: line[0] if crossing_nat and PUBLIC_CANDIDATE.match(line[0]) else "", offer)


async def answer_viewer(peer: RTCPeerConnection, offer: str, track: MediaStreamTrack, address: str) -> str:
    """The SDP that sends `track`, a stream of H.264 packets, from the local `address`."""
    codecs = RTCRtpSender.getCapabilities("video").codecs
    sending = peer.addTransceiver(track, "sendonly")
    sending.setCodecPreferences([codec for codec in codecs if codec.mimeType in ("video/H264", "video/rtx")])
    await peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
    if sending.mid is None:
        raise ValueError("it asks for no video")
    return await answer(peer, address)


async def answer_sender(peer: RTCPeerConnection, offer: str, address: str) -> tuple[str, MediaStreamTrack]:
    """The SDP that receives video at the local `address`, and the track of its decoded pictures."""
    # aiortc agrees only to H.264's Baseline profile, although it decodes them all.
    profiles = {payload: profile for _, payload, profile in PROFILE.findall(offer)}
    await peer.setRemoteDescription(RTCSessionDescription(PROFILE.sub(r"\g<1>42e01f", offer), "offer"))
    tracks = [transceiver.receiver.track for transceiver in peer.getTransceivers()]
    if not (video := next((track for track in tracks if track and track.kind == "video"), None)):
        raise ValueError("it sends no video")
    for transceiver in peer.getTransceivers():
        if transceiver.receiver.track is not video:  # aiortc would decode it into a queue that nobody empties
            transceiver.direction = "inactive"
    if "a=setup:passive" in offer:  # as FFmpeg's is
        keep_to_dtls_1_2(peer._RTCPeerConnection__certificates[0])  # type: ignore[attr-defined]
    sdp = await answer(peer, address)
    return PROFILE.sub(lambda line: f"{line[1]}{profiles.get(line[2], line[3])}", sdp), video


async def answer(peer: RTCPeerConnection, address: str) -> str:
    transports = {transceiver.sender.transport for transceiver in peer.getTransceivers()}
    for transport in transports | ({peer.sctp.transport} if peer.sctp else set()):
        listen_only_on(transport.transport._connection, address)
    await peer.setLocalDescription(await peer.createAnswer())
    return peer.localDescription.sdp


def keep_to_dtls_1_2(certificate: Any) -> None:
    """DTLS 1.3's greeting takes two packets. FFmpeg loses the first, and then 3 of the 5 s that it allows."""
    create = certificate._create_ssl_context

    def context(**arguments: Any) -> Any:
        made = create(**arguments)
        made.set_max_proto_version(DTLS_1_2)
        return made

    certificate._create_ssl_context = context


def listen_only_on(connection: Any, address: str) -> None:
    gather = connection.get_component_candidates
    connection.get_component_candidates = lambda component, addresses: gather(component, [address])
