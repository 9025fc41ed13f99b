"""What to tell an editor about a topic that has no mistake."""

from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules


def summary(topic: Topic) -> str:
    counts = {"keyword": len(topic.keywords), "field": len(topic.fields)}
    if not topic.uses_sample:
        counts["seed"] = len(topic.seeds)
    return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())


def cautions(topic: Topic) -> list[str]:
    """What is allowed, but may surprise the editor when the topic is crawled."""
    if topic.uses_sample:
        return ["It crawls the sample web. Put real addresses under `seeds` to crawl real sites."]
    if not topic.has_start:
        return ["It has no seeds yet. Add addresses under `seeds` before you crawl."]
    rules = ScopeRules(topic)
    return [
        f"The seed {seed} is out of scope ({refusal}). Change the seed or the scope."
        for seed in topic.seeds
        if (refusal := rules.refusal(seed))
    ]
