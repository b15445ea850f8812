import os

from .blank import NOTHING


def read(path: str) -> str:
    if not os.path.exists(path):
        return NOTHING
    with open(path) as file:
        return file.read()
