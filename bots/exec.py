from harness.programs import JsonProgram


class Exec(JsonProgram):
    """Any program that speaks our JSON Lines protocol: 'exec("./mybot --fast")'."""
