from mtc.messages import Message


class ClassRanking:
    def __init__(self, shares: dict[str, float]) -> None:
        self._shares = shares

    def probability(self, symbol: str) -> float:
        return self._shares.get(symbol, 0.0)

    def top(self, count: int) -> list[tuple[str, float]]:
        return sorted(self._shares.items(), key=lambda pair: -pair[1])[:count]

    def reasons(self) -> list[Message]:
        return []
