"""`ttt.nn`: the parts that lesson 5 builds its networks from."""

from ttt.nn.descent import Adam, cross_entropy, softmax
from ttt.nn.layers import Conv, Linear, Network, ReLU
from ttt.nn.player import Player, planes

__all__ = [
    "Adam",
    "Conv",
    "Linear",
    "Network",
    "Player",
    "ReLU",
    "cross_entropy",
    "planes",
    "softmax",
]
