"""The scheduled brief, which reports each large price move once, as an alert."""

from kingpost import Context, Tool, tool
from kingpost.core.jsonish import Json, digest
from kingpost.teams.parts.goals import in_chinese

FIELD = "alert_over"
"""In an input: the least move to report, in percent."""
_NAMED = 3


def tools(name: str) -> list[Tool]:
    def key(day: str, move: Json) -> str:
        what = move["competitor"], move["id"] or move["title"], move["was"], move["price"]
        return f"{day}/{digest(*what)}"

    @tool(risk="read")
    def unreported(ctx: Context, day: str, moves: list[Json]) -> list[Json]:
        """Give those of a day's price moves that have not been reported."""
        known = set(ctx.records(f"{name}/reported").keys(day, f"{day}~"))
        return [move for move in moves if key(day, move) not in known]

    @tool(risk="write", idempotent=True, simulate=lambda: None)
    def mark_reported(ctx: Context, day: str, moves: list[Json]) -> None:
        """Note that these moves have been reported."""
        for move in moves:
            ctx.records(f"{name}/reported").put(key(day, move), move)

    return [unreported, mark_reported]


async def report_moves(ctx: Context, brief: Json, least: float) -> None:
    large = [move for move in brief["moves"] if abs(move["percent"]) >= least]
    if not large or not (moves := await ctx.call("unreported", day=brief["day"], moves=large)):
        return
    named = "; ".join(
        f"{m['competitor'] or ''} {m['title'][:50]} {m['was']:.2f} → {m['price']:.2f} "
        f"{m['currency']} ({m['percent']:+.1f}%)".strip()
        for m in moves[:_NAMED]
    )
    head = f"{brief['category']}, prices that moved by {least:g}% or more: {len(moves)}. "
    if in_chinese(ctx.input):
        head = f"{brief['category']}：{len(moves)} 款商品价格变动达到 {least:g}%。"
    ctx.alert(head + named, kind="price_move")
    await ctx.call("mark_reported", day=brief["day"], moves=moves)
