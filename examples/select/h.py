def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    low = sorted(values)[(len(values) - 1) // 2]
    high = sorted(values)[len(values) // 2]
    return low + (high - low) / 2
