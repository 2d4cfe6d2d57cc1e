from tournaments.cli.app import STUDY, Json, app
from tournaments.cli.playing import RunFolder, show


@app.command(rich_help_panel=STUDY, epilog="Example: railbird report runs/mine")
def report(run: RunFolder, as_json: Json = False) -> None:
    """The standings of a run, finished or still going."""
    from tournaments.running.store import Store

    with Store.open(run) as store:
        show(store.result(), as_json)
