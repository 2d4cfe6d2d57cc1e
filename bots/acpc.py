from harness.programs import AcpcProgram


class Acpc(AcpcProgram):
    """Any ACPC client, in a cash game: 'acpc("./player {host} {port}")'."""
