"""Tables as docs/performance.md has them."""

from collections.abc import Sequence

Cell = str | float | None


def figure(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):,.10g}"


def print_row(*cells: Cell) -> None:
    texts = ("" if cell is None else cell if isinstance(cell, str) else figure(cell) for cell in cells)
    print("|", " | ".join(text.replace("|", r"\|") for text in texts), "|", flush=True)


def print_header(columns: Sequence[str]) -> None:
    """All columns but the first hold numbers."""
    print()
    print_row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))
