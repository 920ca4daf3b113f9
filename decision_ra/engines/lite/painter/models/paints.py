"""What models are painted with."""

from typing import NamedTuple

from decision_ra.engines.lite.painter.canvas import Color


class Paint(NamedTuple):
    color: Color
    team: float = 0
    """How much of the owner's colour is added."""
    glows: bool = False
    ribbed: bool = False


TEAM = Paint((0, 0, 0), team=1)
TEAM_DARK = Paint((8, 8, 8), team=0.62)
TEAM_LIGHT = Paint((44, 44, 36), team=1)
ROOF = Paint((16, 14, 14), team=0.76, ribbed=True)

BLACK = Paint((24, 25, 28))
IRON = Paint((62, 66, 72))
STEEL = Paint((140, 148, 156))
SILVER = Paint((200, 206, 212))
WHITE = Paint((238, 238, 232))
PAVING = Paint((134, 130, 120))
ASPHALT = Paint((78, 78, 78))
CONCRETE = Paint((196, 190, 174))
BRICK = Paint((168, 128, 98))
WOOD = Paint((128, 92, 56))
KHAKI = Paint((176, 160, 112))
SKIN = Paint((240, 196, 156))
YELLOW = Paint((246, 200, 48))
GOLD = Paint((238, 182, 52))
COPPER = Paint((206, 126, 66))
GLASS = Paint((150, 214, 232), glows=True)
LAMP = Paint((255, 226, 140), glows=True)
FLAME = Paint((255, 150, 40), glows=True)
SPARK = Paint((196, 240, 255), glows=True)
