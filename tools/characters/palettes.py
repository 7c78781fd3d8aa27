"""Materials, and the sRGB colours from which the renderer picks one of each for every person.

The picks are independent, so any colour must go with any other. A colour that is listed twice is twice as common.
"""

from enum import StrEnum

from characters.maths import Array, vector


class Material(StrEnum):
    SKIN = "skin"
    HAIR = "hair"
    TOP = "top"
    TROUSERS = "trousers"
    SHOES = "shoes"
    TRIM = "trim"
    """Shirts, socks, soles and the whites of the eyes, so it is always pale."""
    ACCENT = "accent"
    """A tie or scarf, for those who leave one of the others unused."""


SKIN = "eec4aa e8b99c e2b08e d9a382 d2a078 c68e68 b98460 b07550 9a6644 8a583a 78492f 69422e"
HAIR = "1d1b1e 1d1b1e 231d1c 2a211e 2a211e 352722 43302a 43302a 553a2b 6b4630 7d5a3a 8a4c2e a88354 c09c62"
DARK_HAIR = "1d1b1e 19181a 231d1c 2a211e 352722 43302a"
GREY_HAIR = "b4b1ad 99968f c9c6c0 7d7b7a dad7d0 a69e92"

TOPS = "3b5272 b5634c d6a855 64826f 8ea9c0 87434a dfd8c9 3d6b70 c99790 a98a66 4a4f5a 8f9296 2f3238 6f6a8c 77794f e6e4de"
JACKETS = "3b5272 2c3850 4a4f5a a98a66 5b4a40 566349 3d6b70 87434a 8f9296 2f3238 6f86a0 8c5f3f b8ab90"
KNITWEAR = "64826f 87434a a98a66 3b5272 8f9296 c8bca2 6b5a4a 7d93ad 9a6248 4f5f52 7c6a80 b99a5c"
BRIGHT_TOPS = "d6a855 c9604e 5f94b8 6fa07a d98f9a 8a78b0 e08d55 4f9a9a e6e4de 3f5f94 b04a58 a9bd6e"
DRESSES = "a8484a 3d6b70 d6a855 2c3850 c99790 64826f 8ea9c0 b5634c 7c5a78 2f3238 e2d9c4 4f6f9c"
COATS = "b8976a c4b596 2f3238 2c3850 87434a 566349 8f9296 8c5f3f 4a4f5a a8544a 3d5f66 d2c9b8"
SUITS = "2c3850 252d40 33353b 26272c 4a4f5a 6c7078 3b4c6b 54483f 85888c"

TROUSERS = "2c3850 2c3850 46607f 3a4e6b 33353b 26272c b9a584 6b6e58 5b4a40 7d93ad 62656c 948468 cfc6b2"
JEANS = "2c3850 3a4e6b 46607f 5d7896 7d93ad 33353b 26272c 62656c 565b47"
TIGHTS = "26272c 33353b 252d40 453832 4a4f5a 3a4e6b"
SKIRTS = "2c3850 5b4a40 62656c 4f5f52 6a4048 948468 33353b 55607a"

SHOES = "e9e6df e9e6df 5c3c28 2a2a2e 2a2a2e 9a6a42 3c4c68 85888c 7a4a34 b9ab92"
LEATHER = "2a2a2e 222124 3a2a22 5c3c28 7a4a34 8a5f3c"
GEAR = "2a2a2e 3c4c68 8a4038 566349 85888c b08a48 2f5560 5c4636 c9c2b2"
"""For shoes that share their colour with a cap or rucksack."""

TRIM = "f1eee6 f3f2ef dfe6ee e8dfcc efe2de"
TIES = "8a3038 2f4a7a 3f6650 b8923f 5d4470 6f93b8 a85a3a 30323a"
SCARVES = "c99790 d9cfba 3d6b70 87434a 2c3850 a98a66 8f9a7c 7c6a80 2f3238 8ea9c0 c79a55 b5735c"

EVERYDAY = {
    Material.SKIN: SKIN,
    Material.HAIR: HAIR,
    Material.TOP: TOPS,
    Material.TROUSERS: TROUSERS,
    Material.SHOES: SHOES,
    Material.TRIM: TRIM,
}


def linear(colour: str) -> Array:
    """Linear RGB from six hexadecimal digits."""
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    return vector(*(c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels))
