"""Fill the folder that TRAINING_DATA names with words, fonts or pictures."""

import argparse
from pathlib import Path

from models.gather import fonts, pictures, text
from models.packed import DATA


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.gather", description=__doc__)
    parts = parser.add_subparsers(required=True)
    parts.add_parser("text", help=text.__doc__).set_defaults(gather=text.gather)
    part = parts.add_parser("fonts", help=fonts.__doc__)
    part.add_argument("folders", type=Path, nargs="+")
    part.set_defaults(gather=fonts.gather)
    part = parts.add_parser("pictures", help=pictures.__doc__)
    part.add_argument("sets", type=Path, help="the folder that holds the public sets")
    part.set_defaults(gather=pictures.gather)
    options = vars(parser.parse_args())
    DATA.mkdir(parents=True, exist_ok=True)
    options.pop("gather")(**options)


if __name__ == "__main__":
    main()
