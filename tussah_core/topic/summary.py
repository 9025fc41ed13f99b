"""What to tell an editor about a topic that has no mistake."""

from tussah_core.messages import Message
from tussah_core.topic.file.values import is_run_together
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules


def summary(topic: Topic) -> str:
    counts = {"keyword": len(topic.keywords), "field": len(topic.fields)}
    if not topic.uses_sample:
        counts["seed"] = len(topic.seeds)
    return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())


def cautions(topic: Topic) -> list[Message]:
    """What is allowed, but may surprise the editor when the topic is crawled."""
    joined = filter(is_run_together, topic.keywords)
    return [*(Message("topic.run_together", word=word) for word in joined), *_of_seeds(topic)]


def _of_seeds(topic: Topic) -> list[Message]:
    if topic.uses_sample:
        return [Message("topic.uses_sample")]
    if not topic.has_start:
        return [Message("topic.no_seeds")]
    rules = ScopeRules(topic)
    return [
        Message("topic.seed_refused", seed=seed, rule=refusal)
        for seed in topic.seeds
        if (refusal := rules.refusal(seed))
    ]
