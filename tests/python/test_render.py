"""A scene as an array of pixels."""

import importlib

import pytest

pytestmark = [pytest.mark.gymnasium, pytest.mark.unsanitized]

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
GROUND = {"points": [[0, 0, 0], [72, 36, 0]], "boxes": [0, 1], "colour": 0x00FF00}


def render(*arguments):
    return importlib.import_module("muster.learning.render").rgb_array(*arguments)


def ball(x, y, **more):
    return {"name": "b", "kind": "ball", "position": [x, y, 0], "look": {"size": [4, 4, 4], "colour": 0xFF0000}, **more}


def colour_at(picture, x, y):
    """GROUND is 720 pixels wide, and in the middle."""
    return picture[picture.shape[0] // 2 + 180 - 10 * y, picture.shape[1] // 2 - 360 + 10 * x].tolist()


def test_bodies_are_drawn_in_their_places_and_never_move_the_frame():
    scenery = {"up": "z", "meshes": [GROUND]}
    picture = render(scenery, [ball(10, 30)])
    assert (picture.dtype, picture.shape) == ("uint8", (400, 752, 3))
    assert [colour_at(picture, *at) for at in [(10, 30), (11, 30), (13, 30), (10, 6)]] == [RED, RED, GREEN, GREEN]
    for stray in (ball(500, 30), ball(1e30, -1e30, look={"shape": "box", "size": [1, 1, 1]})):
        assert (render(scenery, [ball(10, 30), stray]) == picture).all()


def test_rasters_first_row_is_at_the_bottom():
    raster = {"size": [72, 36], "columns": 2, "rows": 2, "cells": b"\xff\0\0\0", "colours": [0x0000FF, 0xFF0000]}
    picture = render({"up": "z"}, [{"name": "r", "kind": "layer", "position": [0, 0, 0], "raster": raster}])
    assert [colour_at(picture, *at) for at in [(10, 5), (60, 5), (10, 30)]] == [RED, BLUE, BLUE]


def test_world_without_ground_keeps_the_frame_of_its_first_scene():
    picture = render({"up": "z"}, [ball(40, 20)], [ball(2, 2), ball(70, 34)])
    assert picture.shape == (400, 752, 3) and colour_at(picture, 40, 20) == RED
