def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    values.sort()
    return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2
