"""The engine protocol in the plainest Python, and random documents and plans to try it on."""

from bisect import bisect_right
from collections import Counter

from index.engines.protocol import (
    PRICE_BASIS,
    PROMINENT,
    PROMINENT_IMPACT,
    Bucket,
    Clause,
    Document,
    Impacts,
    Match,
    Plan,
    PlanResult,
    Range,
    Restriction,
    Row,
    Term,
)
from index.engines.sorts import SORTS
from tussah_core.topic.rates import scaled

TERMS = [*"abcdef丝绸", "20/22"]
VALUES = {"colour": ["red", "Red", "红", "blue", "a b"], "shop": [f"s{n}" for n in range(25)]}


def has(document, text):
    if text.startswith(PROMINENT):
        return document.terms.get(text[1:], 0) >= PROMINENT_IMPACT
    return f" {text} " in document.sequence if " " in text else text in document.terms


def total_share(document, match):
    """None if the document does not match."""
    total = 0
    for clause in match.clauses:
        share = max(sum(t.share for t in o if has(document, t.text)) for o in clause.options)
        if share < clause.required:
            return None
        total += share
    if total < match.min_share or any(has(document, text) for text in match.excluded):
        return None
    return total


def score(document, match):
    return sum(
        max(sum(t.weight * document.terms.get(t.text, 0) for t in o) for o in clause.options)
        for clause in match.clauses
    )


def price(row, plan):
    factor = plan.price_factors.get("".join(row.fields.get(PRICE_BASIS, ())))
    return None if factor is None else scaled(row.price, factor)


def passes(row, plan, ignoring):
    def has_any(name, values):
        return bool(set(row.fields.get(name, ())) & set(values))

    if any(has_any(name, values) == negated for name, values, negated in plan.restrictions):
        return False
    if any(not has_any(n, values) for n, values in plan.selections.items() if n != ignoring):
        return False
    if ignoring == "price" or plan.price == Range():
        return True
    amount, low, high = price(row, plan), plan.price.low, plan.price.high
    return amount is not None and (low or 0) <= amount <= (1e99 if high is None else high)


def passing(document, plan, ignoring=None):
    """The rows that pass, the cheapest first."""
    rows = [row for row in document.rows if passes(row, plan, ignoring)]
    return sorted(rows, key=lambda row: (price(row, plan) is None, price(row, plan)))


def values_in(rows, name):
    return {value for row in rows for value in row.fields.get(name, ())}


def ordered(documents, plan):
    def place(d):
        amount = price(passing(d, plan)[0], plan)
        return {
            "relevance": (-d.standing, -score(d, plan.match), d.key),
            "newest": (-d.first_seen, -d.key),
            "price": (amount is None, amount or 0, d.key),
            "-price": (amount is None, -(amount or 0), d.key),
        }[plan.sort]

    matching = [d for d in documents if total_share(d, plan.match) is not None]
    return sorted((d for d in matching if passing(d, plan)), key=place)


def execute(documents, plan):
    matching = [d for d in documents if total_share(d, plan.match) is not None]
    found = ordered(matching, plan)
    facets = {}
    for name, limit in plan.facets.items():
        counts = Counter(v for d in matching for v in values_in(passing(d, plan, name), name))
        values = sorted(counts, key=lambda value: (-counts[value], value))[:limit]
        values += sorted(set(plan.selections.get(name, ())) - set(values))
        facets[name] = [(value, counts[value]) for value in values]
    bars = {}
    for d in matching if plan.price_edges else ():
        for row in passing(d, plan, "price"):
            if (amount := price(row, plan)) is not None:
                bars.setdefault(bisect_right(plan.price_edges, amount), []).append((amount, d.key))
    top = found[: plan.limit]
    return PlanResult(
        len(found),
        [d.key for d in top],
        [score(d, plan.match) for d in top],
        [d.standing for d in top],
        facets,
        [
            Bucket(min(bar)[0], max(bar)[0], len({key for _, key in bar}))
            for _, bar in sorted(bars.items())
        ],
    )


def random_row(chance):
    fields = {
        name: tuple(chance.sample(values, chance.choice([0, 1, 1, 1, 2, 3])))
        for name, values in VALUES.items()
        if chance.random() < 0.9
    }
    amount = chance.choice([None, 0.0, 0.125, 10.0, 88.2, 100.0, float(chance.randrange(300))])
    if amount is not None:
        fields[PRICE_BASIS] = (chance.choice(["CNY|m", "CNY|m", "USD|m", "EUR|kg"]),)
    return Row(fields, amount)


def random_document(chance, key, varied):
    """`varied` is the share of documents that have variants."""
    sequence = chance.choices(TERMS, weights=range(1, len(TERMS) + 1), k=chance.randrange(8))
    impacts = {
        term: chance.choice([1, PROMINENT_IMPACT - 1, PROMINENT_IMPACT, 100, 100, 255])
        for term in sequence
    }
    text, row = f" {' '.join(sequence)} ", random_row(chance)
    luck = chance.random()
    standing = (luck < 0.03) - (luck > 0.9)
    document = Document(key, Impacts.of(impacts), text, *row, chance.randrange(5), standing)
    if chance.random() < varied:
        shared = chance.choice([{}, {"shop": row.fields.get("shop", ())}])
        rows = [random_row(chance) for _ in range(chance.randint(1, 6))]
        document.variants = [Row(fields | shared, amount) for fields, amount in rows]
    return document


def random_match(chance):
    def text():
        if chance.random() < 0.1:
            return PROMINENT + chance.choice(TERMS)
        return " ".join(chance.choices([*TERMS, "absent"], k=chance.choice([1, 1, 1, 1, 2, 3])))

    def option():
        texts = dict.fromkeys(text() for _ in range(chance.randint(1, 3)))
        shares = [0, 1, 2, 150]
        return tuple(
            Term(t, chance.choice(shares), chance.randrange(900) if t in TERMS else 0)
            for t in texts
        )

    clauses = tuple(
        Clause(
            tuple(option() for _ in range(chance.choice([1, 1, 3]))), chance.choice([0] * 5 + [2])
        )
        for _ in range(chance.randrange(4))
    )
    excluded = tuple(text() for _ in range(chance.choice([0, 0, 1])))
    return Match(clauses, chance.choice([0, 1, 1, 3, 151]), excluded)


def random_plan(chance):
    def values(name):
        return set(chance.sample([*VALUES[name], "absent"], chance.randrange(4)))

    return Plan(
        random_match(chance),
        [
            Restriction(n, values(n), chance.random() < 0.5)
            for n in VALUES
            if chance.random() < 0.15
        ],
        {name: values(name) or {"absent"} for name in VALUES if chance.random() < 0.3},
        chance.choice([{"CNY|m": 1.0}, {"CNY|m": 1.0, "USD|m": 7.1}]),
        Range(chance.choice([None, None, 0, 88.2]), chance.choice([None, None, 0, 100, 710])),
        chance.choice(["relevance", *SORTS]),
        chance.choice([0, 1, 10, 1000]),
        {"colour": 30, "shop": 5, "nowhere": 5},
        chance.choice([(), (1, 10, 50, 100, 200)]),
    )
