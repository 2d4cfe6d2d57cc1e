from evaluator import InputError, Range


def class_chances(text: str) -> list[float]:
    """A range's weight for each of the 169 classes, which is all that a push/fold bot can see."""
    hands = Range(text)
    if not hands.is_by_class:
        raise InputError(f"A push/fold bot cannot tell suits apart, as the range '{text}' does.")
    return [min(float(weight), 1.0) for weight in hands.class_weights]
