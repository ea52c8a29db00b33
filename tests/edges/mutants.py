"""Changes a function before it is compiled, or its assembly after. Only the run says if it matters.

Each mutation returns false if it does not apply. All leave a program that links.
"""

import re
from collections.abc import Callable
from copy import deepcopy
from random import Random

from model import COUNT, DECLARED, SIZES, Function, Global, Structure


def used_global(
    random: Random, function: Function, suits: Callable[[Global], bool]
) -> Global | None:
    used = {name for place in function.places() for name in place.bases}
    items = [item for item in function.globals if item.name in used and suits(item)]
    return random.choice(items) if items else None


def is_plain(item: Global) -> bool:
    return item.is_shown and item.linkage not in (*DECLARED, "common") and not item.section


def other_element(random: Random, function: Function) -> bool:
    for place in random.sample(function.places(), len(function.places()))[:1]:
        place.index = (place.index + 1) % COUNT
        place.indexing = "masked" if place.indexing == "biased" else "fixed"
        return True
    return False


def other_global(random: Random, function: Function) -> bool:
    for place in random.sample(function.places(), len(function.places())):
        old = function.find(place.bases[0])
        for new in function.globals:
            if old and new.name not in place.bases and new.is_shown:
                if (new.element, new.is_constant) == (old.element, old.is_constant):
                    place.bases[0] = new.name
                    return True
    return False


def other_order(random: Random, function: Function) -> bool:
    steps, first = function.steps, random.randrange(len(function.steps) - 1)
    steps[first], steps[first + 1] = steps[first + 1], steps[first]
    return True


def other_step(random: Random, function: Function) -> bool:
    step = random.choice(function.steps)
    if step.kind == "call":
        step.name = "changed"
    elif step.kind == "exists":
        step.name = ""
    else:
        step.number += 1
    return step.kind not in ("store", "number", "same") and (
        not step.place or step.place.bases == ["string"]
    )


def other_values(random: Random, function: Function) -> bool:
    item = used_global(random, function, lambda each: each.is_constant or each.is_sealed)
    if item:
        item.values[random.randrange(COUNT)] ^= 1 << random.randrange(8)
    return bool(item)


def constant_is_writable(random: Random, function: Function) -> bool:
    item = used_global(random, function, lambda each: each.is_constant and is_plain(each))
    if item:
        item.is_constant = False
        item.section = "" if item.linkage.endswith("_odr") else random.choice(("", ".data.rel.rot"))
    return bool(item)


def variable_is_constant(random: Random, function: Function) -> bool:
    stored = [step.place.bases for step in function.steps if step.kind == "store" and step.place]
    item = used_global(random, function, lambda each: not each.is_constant and is_plain(each))
    if not item or any(item.name in bases for bases in stored):
        return False
    item.is_constant = True
    return True


def weak_is_own(random: Random, function: Function) -> bool:
    item = used_global(random, function, lambda each: each.linkage in ("weak", "extern"))
    if item:
        item.linkage = "static"
    elif function.helper_linkage == "weak" and any(s.kind == "call" for s in function.steps):
        function.helper_linkage = "static"
        return True
    return bool(item)


def less_aligned(random: Random, function: Function) -> bool:
    item = used_global(random, function, lambda each: each.element != "i8" and is_plain(each))
    if item:
        item.alignment = 1
    return bool(item)


def more_promised(random: Random, function: Function) -> bool:
    name = random.choice("pq")
    pointer = function.pointers[name]
    before = deepcopy(pointer)
    if random.random() < 0.6:
        pointer.is_restricted = True
    else:
        pointer.is_aligned = True
    return pointer != before and any(place.bases == [name] for place in function.places())


def other_extension(random: Random, function: Function) -> bool:
    function.extension = "zeroext" if function.extension != "zeroext" else "signext"
    return SIZES[function.number_type] < 8 and any(s.kind == "number" for s in function.steps)


def other_layout(random: Random, function: Function) -> bool:
    structure = random.choice((function.argument, function.result))
    if not isinstance(structure, Structure):
        return False
    if random.random() < 0.5:
        structure.is_packed = not structure.is_packed
    else:
        structure.fields.reverse()
    return len(set(structure.fields)) > 1


SOURCE_MUTATIONS = (
    other_element,
    other_global,
    other_order,
    other_step,
    other_values,
    constant_is_writable,
    variable_is_constant,
    weak_is_own,
    less_aligned,
    more_promised,
    other_extension,
    other_layout,
)


def mutate_source(random: Random, function: Function) -> tuple[str, Function]:
    while True:
        mutation, mutant = random.choice(SOURCE_MUTATIONS), deepcopy(function)
        if mutation(random, mutant):
            return mutation.__name__, mutant


def other_number(random: Random, lines: list[str], at: int, function: Function) -> bool:
    numbers = list(re.finditer(r"(?<![\w.,*])\d+(?![\w*])", lines[at]))
    if not numbers:
        return False
    found, change = random.choice(numbers), random.choice((1, 4, 8, 16, 32))
    number = int(found[0]) + (change if int(found[0]) < change else -change)
    lines[at] = f"{lines[at][: found.start()]}{number}{lines[at][found.end() :]}"
    return True


def other_offset(random: Random, lines: list[str], at: int, function: Function) -> bool:
    distance = random.choice("+-") + str(random.choice((4, 8, 16, 32, 64)))
    symbol = rf"({function.name}_g\d|\.LC\w+)(?![\w@$.])"
    lines[at], count = re.subn(symbol, rf"\1{distance}", lines[at], count=1)
    return count > 0


def other_symbol(random: Random, lines: list[str], at: int, function: Function) -> bool:
    old, new = random.choices(function.globals, k=2)
    lines[at], count = re.subn(rf"\b{old.name}(?![\w$.])", new.name, lines[at])
    return count > 0 and old != new and old.linkage == new.linkage and new.is_shown


def exchanged(random: Random, lines: list[str], at: int, function: Function) -> bool:
    lines[at], lines[at - 1] = lines[at - 1], lines[at]
    return is_ordinary(lines[at])


def dropped(random: Random, lines: list[str], at: int, function: Function) -> bool:
    lines[at] = ""
    return True


ASSEMBLY_MUTATIONS = (other_number, other_offset, other_offset, other_symbol, exchanged, dropped)


def is_ordinary(line: str) -> bool:
    """An instruction that neither ends the function nor is part of a pattern that ld rewrites."""
    is_special = re.search(r"\b(ret|push|pop|endbr)|rsp|rbp|@tls|@tpoff|@gottpoff", line, re.I)
    return bool(re.match(r"\s+[a-z]", line)) and not is_special


def mutate_assembly(random: Random, lines: list[str], function: Function) -> str:
    """Changes the function in its file's lines, and names the change. Empty if none applied."""
    start = next(at for at, line in enumerate(lines) if line.startswith(f"{function.name}:"))
    end = next(at for at in range(start, len(lines)) if ".size" in lines[at])
    ordinary = [at - start for at in range(start, end) if is_ordinary(lines[at])]
    for _ in range(20 if ordinary and all(g.linkage != "thread" for g in function.globals) else 0):
        mutation = random.choice(ASSEMBLY_MUTATIONS)
        for at in random.sample(ordinary, len(ordinary)):
            own = lines[start:end]
            own[at] = own[at].split("#")[0]
            if mutation(random, own, at, function):
                lines[start:end] = own
                return mutation.__name__
    return ""
