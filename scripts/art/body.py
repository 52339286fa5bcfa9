"""What every body shares: the objects' names, the joint caps and the hand. Also the template."""

from colors import SKIN, Color
from sculpt import Grid


def assemble(torso: Grid, arm: Grid, forearm: Grid, thigh: Grid, shin: Grid) -> dict[str, Grid]:
    """The nine objects below the neck, from the right limbs. Adds the joint caps."""
    forearm.box((22, 23), (11, 12), (25, 26), arm.cells[22, 11, 25])
    shin.box((17, 18), (11, 12), (10, 11), thigh.cells[17, 11, 10])
    objects = {"torso": torso}
    for name, limb in {"braco": arm, "antebraco": forearm, "coxa": thigh, "canela": shin}.items():
        objects[f"{name}_d"] = limb
        objects[f"{name}_e"] = limb.mirrored()
    return objects


def bare_hand() -> Grid:
    """A right fist. Its thumb passes the shoulder, so that the skin shows from above."""
    hand = Grid()
    hand.box((21, 24), (10, 13), (16, 19), SKIN[1])
    hand.paint((21, 24), (10, 13), 16, SKIN[2])
    hand.carve(24, 10, (16, 19))
    hand.box((21, 23), 14, (17, 18), SKIN[0])
    hand.paint(24, (11, 13), 17, SKIN[0])
    return hand


def template() -> dict[str, Grid]:
    """Plain boxes at the sheet's measurements, each part in a colour of its own."""
    head, torso, arm, forearm, thigh, shin = (Grid() for _ in range(6))
    head.box((12, 19), (8, 15), (34, 41), SKIN[0])
    head.box((14, 17), (10, 13), 33, SKIN[1])
    torso.box((11, 20), (9, 14), (20, 32), Color(206, 210, 218))
    arm.box((21, 24), (10, 13), (25, 32), Color(220, 76, 70))
    forearm.box((21, 24), (10, 13), (16, 24), Color(244, 150, 70))
    thigh.box((16, 19), (10, 13), (10, 19), Color(168, 92, 196))
    shin.box((16, 19), (10, 13), (2, 9), Color(240, 136, 182))
    shin.box((16, 19), (10, 15), (0, 1), Color(240, 136, 182))
    objects = {"cabeca": head} | assemble(torso, arm, forearm, thigh, shin)
    left_colors = {"braco_e": Color(66, 118, 220), "antebraco_e": Color(92, 196, 232),
                   "coxa_e": Color(56, 156, 96), "canela_e": Color(168, 212, 84)}
    for name, color in left_colors.items():
        objects[name].cells = dict.fromkeys(objects[name].cells, color)
    for name in ("antebraco_d", "antebraco_e"):
        objects[name].paint((7, 24), (10, 13), (16, 19), SKIN[1])
    return objects
