"""The codes in the source and the wordings in tussah_core/messages agree."""

import ast
import re
from pathlib import Path
from string import Formatter

import tussah_core.messages
from tussah_core.messages import Message, wordings

PACKAGES = ("tussah_core", "index", "crawler", "webapp", "tussah")

ROOT = Path(__file__).parents[1]
NODES = [
    (path.relative_to(ROOT), node)
    for package in PACKAGES
    for path in sorted((ROOT / package).rglob("*.py"))
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
WORDINGS = {
    f"{path.stem}.{name}": wording
    for path in Path(tussah_core.messages.__file__).parent.glob("*.toml")
    for name, wording in wordings(path.stem).items()
}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def constructor(cls):
    return next((each for each in cls.body if getattr(each, "name", "") == "__init__"), None)


def calls():
    """Each call that is given a code, with its file."""
    classes = [node for _, node in NODES if isinstance(node, ast.ClassDef)]
    errors, makers, passing = {"TussahError"}, {"Message", "TussahError"}, set()
    while subclasses := [
        cls for cls in classes if cls.name not in errors and errors & set(map(name_of, cls.bases))
    ]:
        for cls in subclasses:
            errors.add(cls.name)
            init, inherits = constructor(cls), makers & set(map(name_of, cls.bases))
            if init and inherits:
                nodes = [node for node in ast.walk(init) if isinstance(node, ast.Call)]
                passing |= {node for node in nodes if name_of(node.func) == "__init__"}
            takes = init and [each.arg for each in init.args.posonlyargs + init.args.args]
            if takes[1:2] in (["code"], ["message"]) if init else inherits:
                makers.add(cls.name)
    return [
        (path, node)
        for path, node in NODES
        if isinstance(node, ast.Call) and node.args
        if name_of(node.func) in makers or node in passing
    ]


def choices(node):
    """What an argument may come to."""
    if isinstance(node, ast.IfExp):
        return choices(node.body) + choices(node.orelse)
    if isinstance(node, ast.BoolOp):
        return [choice for value in node.values for choice in choices(value)]
    return [node]


def is_prose(node):
    if isinstance(node, ast.Call):
        return name_of(node.func) in ("str", "join", "format", "gettext", "_")
    if is_text(node):
        return not re.fullmatch(r"\w+\.\w+", node.value)
    return isinstance(node, ast.JoinedStr | ast.BinOp)


def fields(*templates):
    parts = [part for template in templates for part in Formatter().parse(template)]
    return {name for _, name, _, _ in parts if name is not None}


GIVEN = [(path, call, code) for path, call in calls() for code in choices(call.args[0])]


def test_no_error_or_message_is_made_of_a_sentence():
    prose = [(path, call.lineno) for path, call, code in GIVEN if is_prose(code)]
    assert prose == []


def test_every_code_has_a_wording_whose_fields_are_its_parameters():
    wrong = []
    coded = [(p, c, code.value) for p, c, code in GIVEN if is_text(code) and not is_prose(code)]
    for path, call, code in coded:
        given = {keyword.arg for keyword in call.keywords}
        if code not in WORDINGS:
            wrong.append(f"{path}:{call.lineno}: {code} has no wording")
        elif None not in given and given != (wanted := fields(*WORDINGS[code].values())):
            wrong.append(f"{path}:{call.lineno}: {code} takes {wanted}, and is given {given}")
    assert coded
    assert wrong == []


def test_the_codes_in_tables_have_wordings():
    """A table of codes is known by having one that exists."""
    for path, node in NODES:
        if isinstance(node, ast.Dict):
            listed = {each.value for each in node.values if is_text(each) and not is_prose(each)}
            assert listed <= WORDINGS.keys() or listed.isdisjoint(WORDINGS), (path, node.lineno)


def test_every_wording_is_used():
    assert WORDINGS.keys() - {node.value for _, node in NODES if is_text(node)} == set()


def test_both_languages_have_the_same_fields():
    for code, wording in WORDINGS.items():
        assert {"en", "zh"} <= set(wording) <= {"en", "zh", "console_en", "console_zh"}, code
        for prefix in ("", "console_"):
            english, chinese = (wording.get(prefix + each, wording[each]) for each in ("en", "zh"))
            # `said` is another program's own English, which the Chinese may leave out.
            assert fields(chinese) in (fields(english), fields(english) - {"said"}), code


def test_a_stored_message_is_worded_as_before():
    remedy = Message("setting.choose_from", choices=["a", "b"])
    stored = Message.load(Message("setting.unknown", remedy=remedy).dump())
    assert str(stored) == "There is no such setting. Choose from a, b."
    assert stored.text("zh") == "没有这项设置。可选的有：a、b。"
    assert str(Message.load("Stored {as} text.")) == "Stored {as} text."
