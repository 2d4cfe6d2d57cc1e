"""For tests whose bots note what they see, in the test's own process."""


class Notes(list):
    """Every entry of a bot writes to this one list, where each would get a copy of a plain one."""

    def __deepcopy__(self, memo):
        return self
