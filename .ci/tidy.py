"""Makes notebooks fit to commit after `nbdev-test --save`: no timings or first-run notices, and small plots."""

import base64
import io
import sys
from pathlib import Path

from fastcore.nbio import read_nb, write_nb
from nbdev.clean import clean_nb
from PIL import Image


def smaller(png: str) -> str:
    image, saved = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    if image.mode == "P":
        return png
    image.quantize(method=Image.Quantize.FASTOCTREE).save(saved, "png", optimize=True)
    return base64.b64encode(saved.getvalue()).decode()


def without_notice(output: dict) -> dict:
    "The notice of a first run says nothing about the cell that happened to print it."
    if "text" in output:
        lines = "".join(output["text"]).splitlines(keepends=True)
        output["text"] = [line for line in lines if not line.startswith("facloc-kw: compiling")]
    return output


def tidy(path: Path) -> None:
    clean_nb(notebook := read_nb(path), allowed_cell_metadata_keys=["jupyter"])
    for cell in notebook.cells:
        if "outputs" in cell:
            cell["outputs"] = [output for output in map(without_notice, cell["outputs"]) if output.get("text") != []]
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data:
                data["image/png"] = smaller(data["image/png"])
    write_nb(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or (Path(__file__).parents[1] / "nbs").rglob("*.ipynb"):
        tidy(Path(name))
