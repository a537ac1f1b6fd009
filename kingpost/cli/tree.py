"""A run's story, drawn as a tree."""

from typing import Any

from rich.text import Text
from rich.tree import Tree

from kingpost.cli.terminal import coloured, one_line, styled, when
from kingpost.core.jsonish import Json, as_text
from kingpost.core.run import show_call
from kingpost.reports.wording import count, duration, spent

_WIDTH = 240
_FLAGS = ("write", "simulated", "repeat", "cached", "edited", "recorded")


class StoryTree:
    """Draws a story. Long values are cut, unless it is `full`."""

    def __init__(self, full: bool) -> None:
        self._full = full

    def of(self, story: Json) -> Tree:
        kind = "child" if story["mode"] == "live" else story["mode"]
        origin = f"{kind} of {story['parent']}" if story["parent"] else story["mode"]
        about = [f"{story['team']}, version {story['version']}", when(story["created"])]
        about += [origin] * (origin != "live") + ["pruned"] * story["pruned"]
        tree = Tree(_heading(f"Run {story['id']}", story, *about), guide_style="dim")
        for name in ("user", "session", "input"):
            self._field(tree, name, story[name])
        first = min(
            (s["attempts"][0]["started"] for s in story["steps"] if s["attempts"]), default=0
        )
        events = [event for event in story["events"] if event["kind"] != "end"]
        for event in (event for event in events if event["time"] <= first):
            self._entry(tree, event)
        for step in story["steps"]:
            self._step(tree, step)
        for event in (event for event in events if event["time"] > first):
            self._entry(tree, event)
        self._field(tree, "output", story["output"])
        self._field(tree, "ended" if story["ended"] else "now", story["reason"], whole=True)
        return tree

    def _step(self, tree: Tree, step: Json) -> None:
        branch = tree.add(_heading(f"Step {step['id']}", step))
        self._field(branch, "task", step["task"])
        for attempt in step["attempts"]:
            number = f"attempt {attempt['number']}: " if len(step["attempts"]) > 1 else ""
            worker = (attempt["worker"], "bold cyan")
            twig = branch.add(styled(number, worker, (f"  {self._text(attempt['why'])}", "dim")))
            for entry in attempt["entries"]:
                self._entry(twig, entry)
            if attempt["status"] == "failed":
                twig.add(styled(coloured("failed"), " ", self._text(attempt["reason"])))
                self._field(twig, "traceback", attempt["traceback"] if self._full else "")
        for name in ("result", "confidence", "work", "reason"):
            self._field(branch, name, step[name])

    def _entry(self, tree: Tree, entry: Json) -> None:
        match entry["kind"]:
            case "model":
                self._model(tree, entry)
            case "tool" | "undo":
                call = self._text(show_call(entry["tool"], entry["args"]))
                settled = [f"settled by {entry['settled']}"] if entry.get("settled") else []
                branch = tree.add(_heading(f"{entry['kind']} {call}", entry, *settled, style=""))
                for name in ("result", "error"):
                    self._field(branch, name, entry.get(name))
            case "ask":
                by = [f"by {entry['by']}"] if entry["by"] else []
                asked = f"asked: {self._text(entry['summary'])}"
                branch = tree.add(_heading(asked, entry, *by, entry["id"], style=""))
                self._field(branch, "why", entry["reason"] if entry["about"] != "question" else "")
                self._field(branch, "gave", entry["value"])
                self._field(branch, "note", entry["note"])
            case "delegate" if "story" in entry:
                tree.add(self.of(entry["story"]))
            case "value":
                self._field(tree, entry["name"], entry["value"])
            case "plan":
                self._field(tree, "plan", f"{', '.join(entry['steps'])} ({entry['source']})")
            case kind:
                self._field(tree, kind, entry["data"])

    def _model(self, tree: Tree, entry: Json) -> None:
        about = [f"prompt {entry['prompt']}"] if entry["prompt"] else []
        about += [f"finish: {entry['finish']}"] if entry["finish"] != "stop" else []
        branch = tree.add(_heading(f"model {entry['model']}".strip(), entry, *about, style=""))
        self._field(branch, "settings", entry["settings"])
        self._field(branch, "tools", ", ".join(entry["tools"]))
        for message in entry["saw"]:
            if message["role"] != "assistant" or self._full:
                self._field(branch, f"saw ({message['role']})", message.get("content"))
        self._field(branch, "said", entry["said"])
        for call in entry["calls"]:
            self._field(branch, "asked for", f"{call['tool']} {call['arguments']}")
        self._field(branch, "error", entry["error"])

    def _field(self, tree: Tree, name: str, value: Any, whole: bool = False) -> None:
        if value not in (None, ""):
            tree.add(styled((f"{name}: ", "dim"), one_line(value) if whole else self._text(value)))

    def _text(self, value: Any) -> str:
        return as_text(value) if self._full else one_line(value, _WIDTH)


def _heading(title: str, part: Json, *more: str, style: str = "bold") -> Text:
    """A title, with whichever of a status, a time, a cost and flags the part has."""
    facts = [flag for flag in _FLAGS if part.get(flag)]
    facts += [count(part["retries"], "retry", "retries")] if part.get("retries") else []
    facts += [duration(part["seconds"])] if part.get("seconds") else []
    facts += [spent(part["tokens"], part["cost"], part["unpriced"])] if part.get("tokens") else []
    status = ("  ", coloured(part["status"])) if "status" in part else ()
    remarks = " · ".join([*facts, *more])
    return styled((title, style), *status, (f"  {remarks}".rstrip(), "dim"))
