"""How good a list of results is."""

import math
import statistics
from collections import defaultdict

from cases import Answer, Case, Row


def shows(hit: Row, answer: Answer) -> bool:
    return answer.is_in(hit) and bool(hit["start_line"] <= answer.last and answer.first <= hit["end_line"])


def lies_in(hit: Row, function: Answer) -> bool:
    return function.is_in(hit) and bool(function.first <= hit["line"] <= function.last)


def gain(ranks: set[int]) -> float:
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def of_case(case: Case, hits: list[Row]) -> dict[str, float]:
    if "reports" not in case.group:
        found = ([rank for rank, hit in enumerate(hits[:10], 1) if shows(hit, answer)] for answer in case.answers)
        best = gain(set(range(1, min(10, len(case.answers)) + 1)))
        return {"NDCG@10": gain({ranks[0] for ranks in found if ranks}) / best}
    files = list({hit["path"]: hit for hit in hits[:50]}.values())
    rank = max(next((rank for rank, hit in enumerate(files, 1) if answer.is_in(hit)), math.inf) for answer in case.answers)
    measures = {"MRR": 1 / rank if rank <= 10 else 0, "file first": float(rank == 1), "in five": float(rank <= 5)}
    if case.functions:
        measures["functions in ten"] = all(any(lies_in(hit, one) for hit in hits[:10]) for one in case.functions)
    return measures


def print_means(cases: list[Case], results: list[list[Row]]) -> None:
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for case, hits in zip(cases, results):
        for measure, value in of_case(case, hits).items():
            values[case.group][measure].append(value)
    for group, measures in values.items():
        print(f"  {group}:", ", ".join(f"{measure} {statistics.mean(each):.3f}" for measure, each in measures.items()))
