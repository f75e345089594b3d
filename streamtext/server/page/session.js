// One WebRTC session, by WHEP or WHIP.

const GATHERING_MS = 3000;

/** The server takes no candidates after the offer, so those from a STUN server have to be in it. */
function gathered(peer) {
  return new Promise((resolve) => {
    peer.onicecandidate = ({ candidate }) => candidate || resolve();
    setTimeout(resolve, GATHERING_MS);
  });
}

/** Offers what `prepare` adds to a new peer, and resolves when the connection ends or `signal` aborts. */
export async function holdSession(address, prepare, signal) {
  const iceServers = await (await fetch("/ice-servers", { signal })).json();
  const peer = new RTCPeerConnection({ iceServers });
  const over = new Promise((resolve) => {
    peer.onconnectionstatechange = () => ["failed", "disconnected"].includes(peer.connectionState) && resolve();
    signal.onabort = resolve;
  });
  let session;
  try {
    await prepare(peer);
    await Promise.all([iceServers.length && gathered(peer), peer.setLocalDescription()]);
    const request = { method: "POST", headers: { "Content-Type": "application/sdp" } };
    const response = await fetch(address, { ...request, body: peer.localDescription.sdp });
    if (!response.ok) throw new Error(await response.text());
    session = response.headers.get("Location");
    await peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
    await over;
  } finally {
    peer.close();
    if (session) fetch(session, { method: "DELETE", keepalive: true }).catch(() => {});
  }
}
