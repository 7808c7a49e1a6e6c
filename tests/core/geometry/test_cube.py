import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection

from linviz.core.geometry.cube import borders, clip_segments, face_regions, inside


def area(corners):
    corners = np.pad(corners, ((0, 0), (0, 3 - corners.shape[1])))
    return np.linalg.norm(np.cross(corners, np.roll(corners, 1, axis=0)).sum(axis=0)) / 2


@pytest.mark.parametrize(
    ("plane", "expected"),
    [((0, 1, 1, 1), 3 * 3**0.5), ((0.5, 0, 0, 1), 4), ((0, 1, -1, 0), 4 * 2**0.5), ((2, 1, 1, 1), 3**0.5 / 2)],
)
@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_a_plane_cuts_a_known_polygon(plane, expected, size):
    (border,) = borders(size * np.array([(0, 0, 0, 0), plane], dtype=float))
    assert area(border.corners) == pytest.approx(expected)
    assert inside(border.corners).all()


@pytest.mark.parametrize("plane", [(4, 1, 1, 1), (1, 0, 0, 0), (0, 0, 0, 0)])
def test_a_plane_may_miss_the_cube(plane):
    assert borders(np.array([(0, 0, 0, 0), plane], dtype=float)) == []


@pytest.mark.parametrize("classes", [3, 5, 20])
def test_borders_and_faces_enclose_the_region_that_qhull_finds(classes):
    scores = np.random.default_rng(classes).normal(size=(classes, 4)) * (0.2, 1, 1, 1)
    point = np.array([0.1, 0.2, 0.3])
    own = int((scores[:, 0] + scores[:, 1:] @ point).argmax())
    faces = np.column_stack([np.ones(6), np.vstack([np.eye(3), -np.eye(3)])])
    limits = np.vstack([faces, np.delete(scores[own] - scores, own, axis=0)])
    hull = ConvexHull(HalfspaceIntersection(-np.roll(limits, -1, axis=1), point).intersections)

    polygons = [border.corners for border in borders(scores) if own in border.classes]
    for axis in range(3):
        for side in (-1, 1):
            found = dict(face_regions(scores, axis, side))
            assert sum(map(area, found.values())) == pytest.approx(4)
            polygons += [found[own]] if own in found else []
    assert sum(map(area, polygons)) == pytest.approx(hull.area)


def test_the_first_of_tied_classes_takes_a_face():
    assert [label for label, _ in face_regions(np.zeros((3, 4)), 0, 1)] == [0]


def test_segments_are_cut_at_the_cube():
    starts = np.array([(0, 0, 0), (-3, 0.5, 1), (2, 2, 2.0)])
    ends = np.array([(0, 2, 4), (3, 0.5, 1), (2, -2, 2.0)])
    expected = [[(0, 0, 0), (-1, 0.5, 1)], [(0, 0.5, 1), (1, 0.5, 1)]]
    np.testing.assert_allclose(clip_segments(starts, ends), expected, atol=1e-6)
