def median(values: list[int]) -> float:
    """Return the middle of the values.

    >>> median([3, 1, 2])
    2
    """
    ordered = sorted(values)
    half = len(ordered) // 2
    return (ordered[half] + ordered[~half]) / 2
