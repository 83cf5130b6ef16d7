"""Parquet files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from affront.tables.columns import name_key, names_posts
from affront.tables.table import BATCH_ROWS, Batch, Hints, Table, as_text


def read_parquet(binary: Callable[[], IO[bytes]], hints: Hints) -> Table:
    """A struct's field that the user named, or that is named for posts, is one more column."""
    from pyarrow.parquet import ParquetFile

    with binary() as file:
        opened = ParquetFile(file)
        schema, count = opened.schema_arrow, opened.metadata.num_rows
    wanted, is_plain = set(map(name_key, hints.columns)), any(map(names_posts, schema.names))
    nested = {
        name: path
        for name, path in fields_in(schema)
        if name not in schema.names
        and (name_key(name) in wanted or (names_posts(name) and not is_plain))
    }

    def batches() -> Iterator[Batch]:
        with binary() as file:
            parquet = ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
            # An empty file's columns still have types.
            empty = pa.RecordBatch.from_pylist([], schema)
            for batch in parquet.iter_batches(BATCH_ROWS) if count else [empty]:
                inner = (pc.struct_field(batch[path[0]], path[1:]) for path in nested.values())
                yield [*batch.columns, *inner]

    return Table([*schema.names, *nested], batches, count)


def fields_in(fields: Iterable[pa.Field]) -> Iterator[tuple[str, list[int]]]:
    for at, field in enumerate(fields):
        yield field.name, [at]
        if pa.types.is_struct(field.type):
            for name, path in fields_in(field.type):
                yield f"{field.name}.{name}", [at, *path]


def write_parquet(file: IO[bytes], names: Sequence[str], batches: Iterable[Batch]) -> None:
    """Cells from a workbook or JSON become text, since their types may change down a column."""
    from pyarrow.parquet import ParquetWriter

    def typed(batch: Batch) -> pa.RecordBatch:
        columns = [cells if isinstance(cells, pa.Array) else as_text(cells) for cells in batch]
        return pa.record_batch(columns, list(names))

    rest = map(typed, batches)
    first = next(rest, typed([[]] * len(names)))
    with ParquetWriter(file, first.schema) as writer:
        for batch in chain([first], rest):
            writer.write_batch(batch)
