"""Groups tracks into signs and paragraphs, and says when each stands whole.

Lines come and go one by one, but half a sign may mean the opposite of the whole. So a block keeps a line that is hidden
or out of the picture, and is `stable` only when no more of it is to be expected.
"""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import compress, count

from streamtext.event import Result, Track
from streamtext.geometry import SAME_PLACE, Box, Quad, overlaps
from streamtext.layout import Block, blocks_of
from streamtext.tracking.edges import Edge, Entrance, edges_through_next_row, edges_touched
from streamtext.tracking.history import HISTORY_SECONDS

SWITCHED_SECONDS = 0.08  # for which a line must stand that has replaced one of its own length
PATIENCE_SECONDS = 0.9  # for a line that grows, is lost or is not yet read
TOGETHER_SECONDS = 0.25  # within which lines that are lost have gone as one
RESTLESS_SECONDS = 2.5  # between two changes of a number
DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class TrackedBlock(Block[Track]):
    """A block in one frame. Among its lines are `lost` ones, where they should be, and `tentative` ones."""

    id: int
    """It stays while the block keeps a line, or a line's successor."""
    stable_at: float
    """From when it stands whole, if nothing more happens to it."""
    stable: bool
    clipped: frozenset[Edge]
    """The edges of the picture that cut off a part which has not been read."""
    restless: bool
    """Whether a number in it changes all the time, as a clock does. Such changes do not make it unstable."""


@dataclass(eq=False)
class Member:
    """A line of a block."""

    track: Track
    stable_at: float
    block: int | None = None
    lost_at: float | None = None
    last_lost_at: float = -math.inf
    is_hidden: bool = False
    """Whether its track has ended while the rest of the block stayed in view."""
    entrance: Entrance = field(default_factory=Entrance)
    renumbered_at: float = -math.inf
    restless: bool = False

    @property
    def quad(self) -> Quad:
        return self.track.quad

    @property
    def text(self) -> str | None:
        return self.track.text


class BlockTracker:
    """Give `update` every result of a pipeline. A new line must stand for `settling` seconds."""

    def __init__(self, settling: float) -> None:
        self._settling = settling
        self._members: dict[int, Member] = {}
        self._tentative: list[Member] = []
        self._groups: list[Block[Member]] = []
        self._state: object = None
        self._ids = count(1)
        self._cut_at = -math.inf

    def update(self, result: Result, region: Box | None = None) -> list[TrackedBlock]:
        """The blocks that have a line in view, in reading order. `region` is the part of the picture that is read."""
        picture, now = region or result.frame.box, result.frame.time
        self._cut_at = now if result.cut else self._cut_at
        self._follow(result)
        for track in result.tracks:
            member = self._members.get(track.id) or self._admit(track, now)
            member.entrance.update(track, picture, now, 2 * self._settling)
        self._release(result)
        state = [(key, each.text, each.lost_at) for key, each in self._members.items()], len(result.tentative)
        if state != self._state:
            self._state, self._tentative = state, [Member(track, now) for track in result.tentative]
            self._regroup(now)
        for member, track in zip(self._tentative, result.tentative, strict=True):
            member.track = track
        return [self._snapshot(group, result, picture) for group in self._groups]

    def _follow(self, result: Result) -> None:
        """Takes in the known lines. A lost one moves with the rest of its block."""
        now, in_view = result.frame.time, {track.id: track for track in result.tracks}
        shifts: dict[int | None, tuple[float, float]] = {}
        for key, member in self._members.items():
            if track := in_view.get(key):
                (x, y), (was_x, was_y) = track.quad.top_left, member.quad.top_left
                if member.lost_at is None and abs(y - was_y) < track.quad.height:
                    shifts[member.block] = min(
                        shifts.get(member.block, (math.inf, 0)), (x - was_x, y - was_y), key=length
                    )
                if wait := self._wait_for(member, track, now):
                    member.stable_at = max(member.stable_at, now + wait)
                member.track, member.lost_at, member.is_hidden = track, None, False
        for key, member in self._members.items():
            if key not in in_view:
                member.lost_at = member.last_lost_at = now if member.lost_at is None else member.lost_at
                quad = member.quad.moved(*shifts.get(member.block, (0, 0)))
                member.track = replace(member.track, quad=quad, state="lost")

    def _admit(self, track: Track, now: float) -> Member:
        """A new line takes over from the lost ones in its place."""
        member = Member(track, max(track.start + self._settling, now + self._settling / 2))
        in_place = [key for key, old in self._members.items() if old.lost_at is not None and is_in_place(old, track)]
        for old in [self._members.pop(key) for key in in_place][:1]:
            member.block, member.entrance, member.last_lost_at = old.block, old.entrance, old.last_lost_at
            is_renumbered = (
                DIGIT.sub("0", old.text or "") == DIGIT.sub("0", track.text or "") and old.text != track.text
            )
            if is_renumbered:
                member.renumbered_at, member.restless = now, now - old.renumbered_at < RESTLESS_SECONDS
            if member.restless or old.text == track.text:
                member.stable_at = old.stable_at
            elif len(old.text or "") == len(track.text or "") and old.stable_at <= now:
                member.stable_at = track.start + SWITCHED_SECONDS
            else:
                member.stable_at = now + self._wait_after(old.text, track.text)
        self._members[track.id] = member
        return member

    def _wait_for(self, member: Member, track: Track, now: float) -> float:
        """Seconds for which a known line must stand, after what has just happened to it."""
        if track.state == "occluded" != member.track.state:  # what covers it may reach the other lines
            return PATIENCE_SECONDS
        if track.text != member.text or track.clipped != member.track.clipped:
            return self._wait_after(member.text, track.text)
        is_back = member.lost_at is not None and now - member.lost_at > TOGETHER_SECONDS  # perhaps on another sign
        return self._settling if is_back else 0

    def _wait_after(self, old: str | None, new: str | None) -> float:
        """A line that gains or loses an end may be being typed, or passed over. Its last letter may be half there."""
        shorter, longer = sorted([old or "", new or ""], key=len)
        shares_an_end = longer.startswith(shorter[:-1]) or longer.endswith(shorter[1:])
        return PATIENCE_SECONDS if shares_an_end and 0 < len(shorter) < len(longer) else self._settling

    def _release(self, result: Result) -> None:
        """A line whose track has ended leaves its block, unless it is only covered or out of the picture."""
        now, endings = result.frame.time, {event.id: event for event in result.events if event.type == "ended"}
        for key, member in list(self._members.items()):
            if member.lost_at is None:
                continue
            fellows = [other for other in self._members.values() if other.block == member.block and other is not member]
            is_covered = any(other.lost_at is None and is_in_place(member, other.track) for other in fellows)
            has_ended = member.is_hidden or key in endings or now - member.lost_at > HISTORY_SECONDS
            if has_ended and not member.is_hidden:
                went_alone = any(abs(other.last_lost_at - member.lost_at) > TOGETHER_SECONDS for other in fellows)
                member.is_hidden = went_alone and not (key in endings and endings[key].erased)
            is_of_this_shot = member.lost_at > self._cut_at
            is_awaited = member.is_hidden and is_of_this_shot and not all(other.is_hidden for other in fellows)
            if is_covered or (has_ended and not is_awaited):
                del self._members[key]

    def _regroup(self, now: float) -> None:
        in_view = {member.block for member in self._members.values() if member.lost_at is None}
        members = [member for member in self._members.values() if member.block in in_view]
        shared = overlaps([gap.quad for gap in self._tentative], [member.quad for member in members])
        gaps = list(compress(self._tentative, (shared <= SAME_PLACE).all(1).flat))
        self._groups, taken = [], set[int]()
        for group in with_strays_joined(blocks_of([*members, *gaps])):
            lines = [member for member in group.lines if member.track.id]
            if not has_line_in_view(group):
                continue
            known = [member.block for member in lines if member.block and member.block not in taken]
            block = known[0] if known else next(self._ids)
            for member in lines:
                if member.block is None and any(other.block and other.stable_at < now for other in lines):
                    member.stable_at = now + PATIENCE_SECONDS  # one more row suggests that others are on their way
            for member in lines:
                member.block = block
            taken.add(block)
            self._groups.append(group)

    def _snapshot(self, group: Block[Member], result: Result, picture: Box) -> TrackedBlock:
        now, lines = result.frame.time, [member for member in group.lines if member.track.id]
        stable_at = max(max(member.stable_at, member.entrance.over_at) for member in lines)
        if len(lines) < len(group.lines):
            stable_at += PATIENCE_SECONDS
        elif any(member.track.state == "changed" for member in lines):  # its next reading is on the way
            stable_at += self._settling
        if any(member.lost_at is not None and not member.is_hidden for member in lines):
            stable_at = math.inf
        tracks = [member.track for member in group.lines]
        clipped = {edge for track in tracks if track.clipped for edge in edges_touched(track.quad, picture)}
        for track in {tracks[0].id: tracks[0], tracks[-1].id: tracks[-1]}.values():
            if track.state != "lost" and not edges_touched(track.quad, picture):
                clipped.update(edges_through_next_row(track, result.frame, picture))
        return TrackedBlock(
            rows=tuple(tuple(member.track for member in row) for row in group.rows),
            id=lines[0].block or 0,
            stable_at=stable_at,
            stable=now >= stable_at and not clipped,
            clipped=frozenset(clipped),
            restless=any(member.restless for member in lines),
        )


def has_line_in_view(group: Block[Member]) -> bool:
    return any(member.track.id and member.lost_at is None for member in group.lines)


def with_strays_joined(groups: list[Block[Member]]) -> list[Block[Member]]:
    """The place of a lost line is a guess, and no reason to part it from its block."""
    joined = groups[:1]
    for group in groups[1:]:
        last = joined[-1]
        shared = {member.block for member in last.lines} & {member.block for member in group.lines} - {None}
        if shared and any(member.lost_at is not None for member in (last.lines[-1], group.lines[0])):
            joined[-1] = Block(last.rows + group.rows)
        else:
            joined.append(group)
    return joined


def is_in_place(member: Member, track: Track) -> bool:
    return member.quad.overlap(track.quad) > SAME_PLACE


def length(shift: tuple[float, float]) -> float:
    return math.hypot(*shift)
