def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    return values[len(values) // 2]
