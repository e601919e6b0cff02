"""The installed `logitlab` command. It takes the options of `streamlit run`."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    app = str(Path(__file__).with_name("app.py"))
    cli.main(["run", app, *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
