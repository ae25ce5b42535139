"""How well `CardReader` reads people and programs. Run `python -m touche.experiments.reading --help`."""
