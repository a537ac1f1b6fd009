"""What the team keeps in its database: a report for each day, and the price changes made."""

from kingpost import Context, ToolError
from kingpost.core.jsonish import Json, digest
from kingpost.files import write_rows
from kingpost.teams.parts.storing import Reports, import_ledger

_FIELDS = ("day", "store_id", "product_id", "kind", "old", "new")


def _place(entry: Json) -> str:
    return f"{entry['day']}/{digest(entry['store_id'], entry['product_id'])}"


def stands(report: Json | None, inputs: str) -> bool:
    """Whether a report is of these inputs, and another run would add nothing to it."""
    if report is None or report["inputs"] != inputs or report["missing"]:
        return False
    return all(action["status"] != "failed" for action in report["actions"])


class Archive:
    """Its methods block. `name` keeps the samples apart from a real shop."""

    def __init__(self, ctx: Context, name: str) -> None:
        self._folder = ctx.folder / name
        self._ledger = ctx.records(f"{name}/price-changes")
        self.reports = Reports(ctx.records(f"{name}/reports"), self._folder, "report")
        old = self._folder / "price-changes.db"
        import_ledger(self._ledger, old, "SELECT * FROM changes", lambda row: (_place(row), row))

    def change_price(self, key: str, entry: Json) -> Json:
        """Enter a change. The same key again enters nothing."""
        entered: Json = self._ledger.add(_place(entry), {**entry, "key": key})
        if entered["key"] != key:
            raise ToolError(f"That price was already changed on {entry['day']}.")
        return entered

    def undo(self, entry: Json) -> None:
        self._ledger.delete(_place(entry), only=entry)
        self._export(entry["day"])

    def changes(self, since: str = "", until: str = "9") -> list[Json]:
        """The changes of these days, both included, oldest first."""
        found = self._ledger.list(since, f"{until}~").values()
        rows = sorted([entry[name] for name in _FIELDS] for entry in found)
        return [dict(zip(_FIELDS, row, strict=True)) for row in rows]

    def store(self, report: Json) -> str:
        """Keep a report in the place of any other of its day, and give the path of its copy. Of
        two runs at once, the one that found its changes taken does not replace the other's."""
        self._export(day := report["day"])
        if stands(stored := self.reports.get(day), report["inputs"]) and stored:
            return self.reports.export(stored)
        return self.reports.put(report)

    def report(self, day: str) -> Json | None:
        """A day's report. Another machine may have made it, so its files are written here too."""
        if not (report := self.reports.get(day)):
            return None
        self._export(day)
        return {**report, "file": self.reports.export(report)}

    def _export(self, day: str) -> None:
        file = self._folder / f"{day}-price-changes.csv"
        if changes := self.changes(day, day):
            write_rows(file, changes)
        else:
            file.unlink(missing_ok=True)
