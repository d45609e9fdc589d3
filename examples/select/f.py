def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    rest = sorted(values)
    while len(rest) > 2:
        rest = rest[1:-1]
    return (rest[0] + rest[-1]) / 2
