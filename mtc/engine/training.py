"""From an office's history to an engine. The same history gives the same engine."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from mtc.engine.arrays import Arrays, nest, unnest
from mtc.engine.combiner import fit_combiner
from mtc.engine.deciders import Threshold
from mtc.engine.engine import Engine
from mtc.engine.examples import Example
from mtc.engine.links import count_links, follow_links
from mtc.engine.options import COMBINED, EngineOptions, matchers_of
from mtc.engine.study import WithTerms, study, with_terms
from mtc.engine.types import History


def train(history: History, options: EngineOptions, read: WithTerms = with_terms) -> Engine:
    # The matrices are small, so threads gain nothing, and their number would change the rounding.
    with threadpool_limits(1):
        assessor, examples = study(history, options, read)
        return Engine(assessor, learn_method(options.method, examples))


def combiner_inputs(example: Example, matchers: Sequence[str]) -> list[str]:
    """Every plain feature, and the scores of these matchers."""
    return [name for name in example.table.columns if not name.startswith("matcher.") or name.split(".")[1] in matchers]


def learn_method(method: str, examples: Sequence[Example], inputs: list[str] | None = None) -> Arrays:
    """What a method needs besides the index and the matchers. The combiner takes these `inputs`, or its usual ones."""
    examples = [example for example in examples if len(example.table)]
    if not examples:
        return {}
    if method != COMBINED:
        return Threshold(method, {}).learn(examples)
    links = nest("links", count_links(examples))
    combiner, out_of_sample = fit_combiner(examples, inputs or combiner_inputs(examples[0], matchers_of(COMBINED)))
    if not combiner:
        return links

    joins = []
    for example, unaided in zip(examples, out_of_sample, strict=True):
        probabilities = follow_links(example.table, unaided, unnest("links", links))
        if (first := probabilities.argmax()) < len(example.table):
            joins.append((probabilities[first], example.is_right[first]))
    sureness, is_right = np.array(joins).reshape(-1, 2).T
    return {**links, **nest("combiner", combiner), "joins.probability": sureness, "joins.is_right": is_right > 0}
