"""`fss3c cluster`: a table in, the same table with a `cluster` column out."""

import argparse
import sys
from pathlib import Path
from typing import Any

import fss3c

METHODS = {
    "ensemble": "SubspaceEnsemble",
    "s3c": "S3C",
    "fss3c": "FSS3C",
    "copkmeans": "COPKMeans",
    "proclus": "PROCLUS",
}
EXAMPLES = """examples:
  fss3c cluster shops.csv --clusters 3 > clustered.csv
  fss3c cluster shops.xlsx --clusters 3 --constraints pairs.csv --output clustered.xlsx
  fss3c cluster shops.csv --clusters 3 --ignore town,opened --truth chain

A constraints file has the header a,b,kind (rows counted from 0) or a_id,b_id,kind (values of
the ID column), then lines such as 0,7,must-link and 0,9,cannot-link."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    columns: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMNS"}
    add("file", type=Path, metavar="FILE")
    add("--clusters", type=int, required=True, metavar="K", help="the number of clusters")
    add("--constraints", type=Path, metavar="FILE", help="must-link and cannot-link pairs")
    add("--output", type=Path, metavar="FILE", help="a .csv, .tsv or .xlsx file (default: standard output)")
    add("--method", choices=METHODS, default="ensemble", type=_method, help="default: %(default)s")
    add("--ignore", help="columns to leave out, with commas between", **columns)
    add("--use", help="columns to use although they look like IDs or classes", **columns)
    add("--id", metavar="COLUMN", help="the column that names the rows")
    add("--truth", metavar="COLUMN", help="known classes, to score against; never a feature")
    add("--all-subspaces", action="store_true", help="a column for each subspace (s3c and fss3c)")
    add("--seed", type=int, default=0, help="default: %(default)s")
    add = parser.add_argument_group("reading the file (found if not given)").add_argument
    add("--sep", help="the separator: one character, or tab")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--header", type=int, metavar="LINE", help="the line with the column names, from 1; 0 for none")
    add("--encoding", help="such as cp1252")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--dayfirst", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February")
    parser.epilog = EXAMPLES


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    # Imported here, so that --help and the checks above need not wait for pandas.
    from fss3c.tables.names import find_columns
    from fss3c.tables.reading import open_table
    from fss3c.tables.writing import result_file, write_whole

    if arguments.file.stat().st_size > 20e6:
        _say(f"Reading {arguments.file.name} ...")
    options = {name: getattr(arguments, name) for name in ("sep", "decimal", "encoding", "sheet", "dayfirst")}
    header = "infer" if arguments.header is None else arguments.header - 1 if arguments.header else None
    file = open_table(arguments.file, header=header, **options)
    table = file.table
    _say(*file.notes)

    truth = find_columns(arguments.truth, table)
    ignore, use = (_split(names, table) for names in (arguments.ignore, arguments.use))
    encoder = fss3c.TableEncoder(ignore + truth, use, arguments.id, verbose=False)
    features = encoder.fit_transform(table)
    _say(encoder.report())
    pairs = fss3c.Constraints()
    if arguments.constraints:
        pairs = fss3c.Constraints.from_csv(arguments.constraints, table, id_column=arguments.id)
        for a, b, kind in list(pairs)[:1]:  # so that the user can see whether the right rows are meant
            ids = "" if encoder.id_column_ is None else table[encoder.id_column_].iloc[[a, b]].tolist()
            named = ids and f" ({ids[0]} and {ids[1]})"
            _say(f"Counting from 0, one {kind} is between rows {a} and {b}{named}.")
        _say(*(f"These answers contradict each other: rows {chain}." for chain in pairs.conflicts()[:5]))
        _say(_shift_warning(features.to_numpy(), pairs))

    model = getattr(fss3c, METHODS[arguments.method])(
        n_clusters=arguments.clusters, random_state=arguments.seed
    )
    added = {"cluster": model.fit(features, constraints=pairs).labels_}
    if arguments.all_subspaces:
        added |= {f"subspace_{number}": each.labels for number, each in enumerate(model.subspaces_)}
    kept = f", keeping {pairs.satisfied(model.labels_).sum()} of {len(pairs)} constraints" if pairs else ""
    _say(f"Put {len(table):,} rows in {arguments.clusters} clusters{kept}.")
    for name in truth:
        scores = fss3c.metrics.cluster_scores(table[name], model.labels_)
        shown = {"f1": "F1", "ari": "ARI"}
        _say(f"Against {name}: " + ", ".join(f"{shown.get(k, k)} {v:.2f}" for k, v in scores.items()))
    if arguments.output:
        write_whole(arguments.output, result_file(file, added, arguments.output.suffix))
    else:
        sys.stdout.buffer.write(result_file(file, added))
        sys.stdout.buffer.flush()


def _check(arguments: argparse.Namespace) -> None:
    """Refuse what cannot work before any time is spent."""
    for option, least in {"clusters": 1, "seed": 0, "header": 0}.items():
        if (given := getattr(arguments, option)) is not None and given < least:
            raise ValueError(f"--{option} must be at least {least}, but is {given}.")
    if arguments.all_subspaces and arguments.method not in ("s3c", "fss3c"):
        raise ValueError("--all-subspaces needs --method s3c or --method fss3c.")
    output = arguments.output
    for given in filter(None, (arguments.file, arguments.constraints)):
        if not given.exists():
            raise ValueError(f"There is no file {given}.")
        if output and output.exists() and output.samefile(given):
            raise ValueError(f"--output would replace {given}. Choose another name.")
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise ValueError(f"--output must name a file in a folder that exists, but is {output}.")
    if output and output.suffix.lower() not in ("", ".csv", ".tsv", ".txt", ".xlsx"):
        raise ValueError(f"--output must be a .csv, .tsv or .xlsx file, but is {output}.")


def _shift_warning(features: Any, pairs: Any) -> str:
    """Rows numbered from 1 make the pairs look random, and moving them up a row mends that."""
    from scipy.stats import ranksums

    if not pairs.must_link or not pairs.cannot_link:
        return ""
    spread = features.std(axis=0) + 1e-300

    def closeness(shift: int) -> float:
        a, b = features[(pairs.pairs - shift).T]
        distances = abs((a - b) / spread).sum(axis=1)
        return ranksums(distances[~pairs.is_must], distances[pairs.is_must]).statistic

    for shift in range(1, min(pairs.pairs.min(), 2) + 1):  # 2 is a spreadsheet's number for the first row
        if closeness(shift) > max(3, closeness(0) + 2):
            return f"Warning: the pairs fit far better with rows counted from {shift}. Rows count from 0."
    return ""


def _split(names: list[str], table: Any) -> list[str]:
    """Names may be listed with commas, but a name may also hold one."""
    return [part.strip() for name in names for part in ([name] if name in table else name.split(","))]


def _method(name: str) -> str:
    return name.lower().replace("-", "")


def _say(*lines: str) -> None:
    for line in filter(None, lines):
        print(line, file=sys.stderr, flush=True)
