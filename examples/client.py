"""A client of `throng serve`: its crowd follows the routes that the server plans, and the first agent waves.

    throng serve city-evacuation --set crowd.0.controller=remote --set server.collisions=walls &
    python3 examples/client.py --crowd citizens

It needs msgpack and numpy. docs/protocol.md describes the messages.
"""

import argparse
import os
import select
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import msgpack
import numpy as np
from numpy.typing import ArrayLike, NDArray

ACK, NACK = 1, 2
WAVE_SECONDS = 3.0


class ServerError(Exception):
    """The server has refused, or hung up."""


@dataclass(frozen=True)
class Turn:
    """The client's own agents after a cycle, one to a row. Units are metres from the origin, and m/s."""

    cycle: int
    ids: NDArray[np.uint32]
    positions: NDArray[np.float32]
    velocities: NDArray[np.float32]
    preferred: NDArray[np.float32]
    speeds: NDArray[np.float32]
    verdicts: NDArray[np.uint8]
    mail: list[dict[str, Any]]

    @classmethod
    def decode(cls, body: dict[str, Any]) -> "Turn":
        def pairs(key: str) -> NDArray[np.float32]:
            return np.frombuffer(body[key], "<f4").reshape(-1, 2)

        return cls(
            cycle=body["cycle"],
            ids=np.frombuffer(body["ids"], "<u4"),
            positions=pairs("positions"),
            velocities=pairs("velocities"),
            preferred=pairs("preferred"),
            speeds=np.frombuffer(body["speeds"], "<f4"),
            verdicts=np.frombuffer(body["verdicts"], "u1"),
            mail=body["mail"],
        )


class Client:
    """A connection that has said hello. `welcome` holds the server's answer."""

    def __init__(self, address: str, token: str | None = None) -> None:
        host, _, port = address.rpartition(":")
        if not host or not port.isdecimal() or int(port) > 65535:
            raise ValueError(f"the address is {address!r}, but must be HOST:PORT")
        self._socket = socket.create_connection((host.strip("[]"), int(port)))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.send("hello", protocol=1, **({"token": token} if token else {}))
        self.welcome = self._expect("welcome")

    def close(self) -> None:
        self._socket.close()

    def send(self, name: str, /, **body: object) -> None:
        frame = msgpack.packb({name: body})
        # If the server has hung up, `receive` tells why: its `end` or `error` may still be unread.
        with suppress(ConnectionError):
            self._socket.sendall(len(frame).to_bytes(4, "little") + frame)

    def receive(self) -> tuple[str, dict[str, Any]]:
        """Waits for the next message, and returns its name and what it holds."""
        length = int.from_bytes(self._read(4), "little")
        ((name, body),) = msgpack.unpackb(self._read(length)).items()
        return name, body

    def claim(self, crowd: str) -> None:
        self.send("claim", crowd=crowd)
        self._expect("claimed")

    def turns(self) -> Iterator[Turn]:
        """The newest turn, with all mail since the last, until the run ends. Lock step waits for `act` after each."""
        newest: dict[str, Any] | None = None
        while True:
            if newest and not select.select([self._socket], [], [], 0)[0]:
                yield Turn.decode(newest)
                newest = None
            name, body = self.receive()
            if name == "turn":
                newest = body | {"mail": (newest["mail"] if newest else []) + body["mail"]}
            elif name == "end":
                return
            elif name == "error" and body.get("fatal"):
                raise ServerError(f"the server says: {body['message']}")
            elif name == "error":
                print(f"The server says: {body['message']}", file=sys.stderr)

    def act(self, turn: Turn, velocities: ArrayLike, requests: Sequence[dict[str, Any]] = ()) -> None:
        """Asks for a move for each of the turn's agents, and for any other actions."""
        moves = np.broadcast_to(np.asarray(velocities, "<f4"), turn.positions.shape)
        self.send("actions", cycle=turn.cycle, ids=turn.ids.tobytes(), velocities=moves.tobytes(), requests=requests)

    def _expect(self, wanted: str) -> dict[str, Any]:
        while True:
            name, body = self.receive()
            if name == wanted:
                return body
            if name in ("error", "end"):
                raise ServerError(f"the server says: {body.get('message', 'the run is over')}")

    def _read(self, count: int) -> bytearray:
        data = bytearray()
        while len(data) < count:
            part = self._socket.recv(count - len(data))
            if not part:
                raise ServerError("the server hung up")
            data += part
        return data


def follow(client: Client) -> str:
    """Steers until the run ends, and returns a summary."""
    turns = accepted = refused = 0
    waver: int | None = None
    wave_ends = float("inf")
    for turn in client.turns():
        seconds = turn.cycle * client.welcome["step"]
        requests: list[dict[str, Any]] = []
        if waver is None and len(turn.ids):
            waver, wave_ends = int(turn.ids[0]), seconds + WAVE_SECONDS
            requests.append({"motor": {"agent": waver, "clip": "wave"}})
        elif seconds >= wave_ends and waver in turn.ids:
            wave_ends = float("inf")
            requests.append({"motor": {"agent": waver}})
        client.act(turn, turn.preferred, requests)

        turns += 1
        accepted += int(np.count_nonzero(turn.verdicts == ACK))
        refused += int(np.count_nonzero(turn.verdicts == NACK))
    moves = accepted + refused
    return f"{turns} turns, {moves} moves, {100 * accepted / max(moves, 1):.1f} % ACK"


def main() -> None:
    parser = argparse.ArgumentParser(description="Steers a remote crowd of `throng serve` until the run ends.")
    parser.add_argument("address", nargs="?", default="127.0.0.1:7411", help="where the server listens")
    parser.add_argument("--crowd", required=True, metavar="NAME", help="the crowd or source to claim")
    parser.add_argument("--token", default=os.environ.get("THRONG_TOKEN"), help="the server's; or set THRONG_TOKEN")
    arguments = parser.parse_args()
    try:
        with closing(Client(arguments.address, arguments.token)) as client:
            client.claim(arguments.crowd)
            print(follow(client))
    except (OSError, ServerError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
