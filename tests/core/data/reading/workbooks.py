"""The smallest workbooks of each format, from a dict of (row, column) -> number."""

import io
import struct
import zipfile

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


def _relation(kind, target):
    return (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


def _excel(ending, book, sheet, more):
    return archive(
        {
            "_rels/.rels": _relation("officeDocument", f"xl/workbook.{ending}"),
            f"xl/workbook.{ending}": book,
            f"xl/_rels/workbook.{ending}.rels": _relation("worksheet", f"worksheets/s.{ending}"),
            f"xl/worksheets/s.{ending}": sheet,
        }
        | more
    )


def xlsx_of(rows, shared="", merges=()):
    """`rows` is XML; `shared` is the text of a cell that is written <c t="s"><v>0</v></c>."""
    merged = "".join(f'<mergeCell ref="{cells}"/>' for cells in merges)
    return _excel(
        "xml",
        f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets><sheet name="S" r:id="r1"/></sheets>'
        "</workbook>",
        f"<worksheet {MAIN}><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells>"
        "</worksheet>",
        {"xl/sharedStrings.xml": f"<sst {MAIN}><si><t>{shared}</t></si></sst>"},
    )


def xlsx(cells):
    from openpyxl.utils import get_column_letter

    return xlsx_of(
        "".join(
            f'<row r="{r + 1}"><c r="{get_column_letter(c + 1)}{r + 1}"><v>{value}</v></c></row>'
            for (r, c), value in cells.items()
        )
    )


def xlsb(cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + (
            bytes([len(body)]) + body
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    book = record(156, struct.pack("<II", 0, 1) + text("r1") + text("S")) + record(144)
    rows = b"".join(
        record(0, struct.pack("<I13x", r)) + record(5, struct.pack("<IId", c, 0, value))
        for (r, c), value in cells.items()
    )
    sheet = record(129) + record(148, bytes(16)) + record(145) + rows + record(146) + record(130)
    return _excel("bin", book + record(132), sheet, {})


def xls(cells):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def entry(name, kind, child, start, size):
        title = (name + "\0").encode("utf-16-le")
        return struct.pack(
            "<64sHBBiii36xiQ", title, len(title), kind, 1, -1, -1, child, start, size
        )

    stream = opening(5) + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"S") + record(10)
    stream += opening(16)
    stream += b"".join(record(0x203, struct.pack("<HHHd", *at, 0, v)) for at, v in cells.items())
    stream = (stream + record(10)).ljust(4096, b"\0")
    # A compound file: its header, the sector table, the directory, and eight sectors of stream.
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8i109i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0, *[-1] * 108
    )
    table = struct.pack("<128i", -3, -2, *range(3, 10), -2, *[-1] * 118)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return header + table + directory.ljust(512, b"\0") + stream


def ods_cell(value=None, **counts):
    """Counts are such as columns_repeated=3 or rows_spanned=2."""
    more = "".join(f' table:number-{k.replace("_", "-")}="{n}"' for k, n in counts.items())
    if value is None:
        return f"<table:table-cell{more}/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return (
        f"<table:table-cell{more} office:value-type={kind}><text:p>{value}</text:p>"
        "</table:table-cell>"
    )


def ods_row(*cells, repeated=1):
    opening = f'<table:table-row table:number-rows-repeated="{repeated}">'
    return f"{opening}{''.join(cells)}</table:table-row>"


def ods_of(*sheets):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    tables = "".join(
        f'<table:table table:name="S{count}">{rows}</table:table>'
        for count, rows in enumerate(sheets)
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{tables}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods(cells):
    xml, next_row = "", 0
    for row in sorted({row for row, _ in cells}):
        xml += ods_row(ods_cell(), repeated=row - next_row) if row > next_row else ""
        parts, next_column = [], 0
        for column in sorted(column for r, column in cells if r == row):
            parts += [ods_cell(columns_repeated=column - next_column)] * (column > next_column)
            parts.append(ods_cell(cells[row, column]))
            next_column = column + 1
        xml, next_row = xml + ods_row(*parts), row + 1
    return ods_of(xml)
