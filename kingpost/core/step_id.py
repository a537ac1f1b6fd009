"""`StepId`: names a step of a plan, or one item of a fan-out."""


class StepId(str):
    """It is stored and shown as "pay" for a step, and as "pay[3]" for one of its items."""

    __slots__ = ()

    @classmethod
    def of_item(cls, name: str, position: int) -> "StepId":
        return cls(f"{name}[{position}]")

    @property
    def name(self) -> str:
        """The id of the plan's step."""
        return self.partition("[")[0]

    @property
    def position(self) -> int | None:
        """An item's place in its list."""
        digits = self.partition("[")[2][:-1]
        return int(digits) if digits else None

    @property
    def is_item(self) -> bool:
        return "[" in self


NO_STEP = StepId("")
"""For what belongs to the run as a whole."""
