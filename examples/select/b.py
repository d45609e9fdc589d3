def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    if not values:
        return 0.0
    ordered = sorted(values)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
