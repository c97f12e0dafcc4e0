"""Writes OLE compound files, the container of Outlook messages."""

from struct import pack

END, FREE, FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def compound_file(content):
    """Return a file of up to 60 KB. `content` maps names to under 4 KB of bytes, or to dicts."""
    entries, small, small_chain = [], bytearray(), []

    def chain(table, count):
        start = len(table) if count else END
        table += [*range(len(table) + 1, len(table) + count), END][:count]
        return start

    def add(name, value, kind):
        entry = {"name": name, "kind": kind, "next": FREE, "child": FREE, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(value, dict):
            for inner in sorted(value, key=lambda key: (len(key), key.upper()), reverse=True):
                number = len(entries)
                add(inner, value[inner], 1 if isinstance(value[inner], dict) else 2)
                entries[number]["next"], entry["child"] = entry["child"], number
        else:
            count = -(-len(value) // 64)
            entry.update(start=chain(small_chain, count), size=len(value))
            small.extend(value.ljust(64 * count, b"\0"))

    add("Root Entry", content, 5)
    table, sectors = [FAT], bytearray()

    def store(data, padding=b"\0"):
        count = -(-len(data) // 512)
        sectors.extend(data.ljust(512 * count, padding))
        return chain(table, count), count

    entries[0].update(start=store(small)[0], size=len(small))
    small_table = store(pack(f"<{len(small_chain)}I", *small_chain), b"\xff")
    directory = b"".join(
        e["name"].encode("utf-16-le").ljust(64, b"\0")
        + pack("<HBB3I36x", 2 * len(e["name"]) + 2, e["kind"], 1, FREE, e["next"], e["child"])
        + pack("<IQ", e["start"], e["size"])
        for e in entries
    )
    fields = (0x3E, 3, 0xFFFE, 9, 6, 0, 1, store(directory)[0], 0, 4096, *small_table, END, 0, 0)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + pack("<16x5H6x10I", *fields)
    fat = pack(f"<{len(table)}I", *table)
    return header.ljust(512, b"\xff") + fat.ljust(512, b"\xff") + bytes(sectors)
