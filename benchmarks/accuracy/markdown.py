"""Printing results."""

from collections.abc import Mapping, Sequence


def print_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """The first row's keys are the header. Floats get three significant digits."""

    def cell(value: object) -> str:
        return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)

    if not rows:
        return
    header = list(rows[0])
    body = [[cell(row[key]) for key in header] for row in rows]
    print(f"\n## {title}\n")
    for line in [header, ["---"] * len(header), *body]:
        print("|", " | ".join(line), "|")
    print()
