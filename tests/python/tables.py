"""What a table must hold, worked out from what the commands print."""

import json

import pandas


def flat(value, prefix=""):
    if not isinstance(value, dict):
        return {} if value is None else {prefix: value}
    return {k: v for key, item in value.items() for k, v in flat(item, f"{prefix}.{key}" if prefix else key).items()}


def as_json_has_it(value):
    return json.loads(json.dumps(value, default=bytes.hex))


def rows(frame):
    """Each row without its empty cells."""
    records = frame.to_dict("records")
    is_there = lambda cell: isinstance(cell, list | dict) or not pandas.isna(cell)  # noqa: E731
    return as_json_has_it([{key: cell for key, cell in row.items() if is_there(cell)} for row in records])


def message_row(message):
    heading = {key: item for key, item in message.items() if key != "content" and item is not None}
    in_use = {*message, "protocol", "reply_by", "lost", "undelivered", "rejected"}
    return heading | flat({f"content.{key}" if key in in_use else key: v for key, v in message["content"].items()})


def sniffed_rows(cli, trace, *flags):
    return [message_row(json.loads(line)) for line in cli("sniff", trace, "--json", *flags).stdout.splitlines()]


def memory_row(memory):
    return flat({key: item for key, item in memory.items() if key != "_muster"}, "memory")


def memory_of(row):
    return {key: cell for key, cell in row.items() if key.startswith("memory.")}


def read_csv(path):
    return pandas.read_csv(path, float_precision="round_trip")
