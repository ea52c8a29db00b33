"""Random signatures, each with a body that depends on every argument and with a wrong twin."""

import random
from dataclasses import dataclass

SCALARS = ("i1", "i8", "i16", "i32", "i32", "i64", "ptr", "float", "float", "double", "half")
ELEMENT_BITS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "float": 32, "double": 64, "half": 16}
STRIDE = 128  # the bytes of the widest value


@dataclass(frozen=True)
class Function:
    right: str
    twin: str  # stores one argument in the place of another


def draw_type(generator: random.Random) -> str:
    kind = generator.random()
    if kind < 0.5:
        return generator.choice(SCALARS)
    if kind < 0.55:
        return f"<{generator.choice((2, 4, 8, 16, 32))} x i1>"
    element, bits = generator.choice(list(ELEMENT_BITS.items()))
    if kind < 0.62:
        return f"<{generator.choice((1, 2, 3, 5, 6))} x {element}>"
    return f"<{generator.choice((64, 128, 128, 128, 256, 256, 512, 1024)) // bits} x {element}>"


def draw_attributes(generator: random.Random, type_text: str, marks: float) -> str:
    words = ["inreg "] if generator.random() < marks else []
    if type_text in ("i1", "i8", "i16"):
        words.append(generator.choice(("", "zeroext ", "signext ")))
    return "".join(words)


def store(type_text: str, value: str, place: int) -> str:
    """Bits are widened first, as their padding in memory is not defined."""
    text = f"  %at{place} = getelementptr i8, ptr %out, i32 {STRIDE * place}\n"
    if type_text == "i1" or type_text.endswith(" i1>"):
        wide = type_text.replace("i1", "i8")
        text += f"  %wide{place} = zext {type_text} {value} to {wide}\n"
        type_text, value = wide, f"%wide{place}"
    return f"{text}  store {type_text} {value}, ptr %at{place}, align 1\n"


def returning(types: list[str], chosen: list[int]) -> tuple[str, str]:
    """The result's type, and the instructions that return those arguments."""
    if not chosen:
        return "void", "  ret void\n"
    if len(chosen) == 1:
        return types[chosen[0]], f"  ret {types[chosen[0]]} %p{chosen[0]}\n"
    result, text, last = "{" + ", ".join(types[i] for i in chosen) + "}", "", "poison"
    for field, i in enumerate(chosen):
        text += f"  %r{field} = insertvalue {result} {last}, {types[i]} %p{i}, {field}\n"
        last = f"%r{field}"
    return result, f"{text}  ret {result} {last}\n"


def draw_function(generator: random.Random, name: str, convention: str) -> Function:
    types = [draw_type(generator) for _ in range(generator.randint(1, 9))]
    first = generator.randrange(len(types))
    second = generator.randint(first + 1, len(types))
    types.insert(second, types[first])
    marks = generator.choice((0, 0, 0, 0.5))
    parameters = [f"{t} {draw_attributes(generator, t, marks)}%p{i}" for i, t in enumerate(types)]
    parameters.insert(generator.randint(0, len(types)), "ptr %out")
    count = generator.choice((0, 1, 1, 1, 1, 2, 3, 5))
    result, tail = returning(types, [generator.randrange(len(types)) for _ in range(count)])
    attributes = draw_attributes(generator, result, marks) if count else ""
    head = f"define {convention} {attributes}{result} @{name}({', '.join(parameters)}) {{\n"

    def text(stored_first: int) -> str:
        values = [f"%p{stored_first if i == first else i}" for i in range(len(types))]
        stores = "".join(store(t, values[i], i) for i, t in enumerate(types))
        return f"{head}{stores}{tail}}}\n"

    return Function(text(first), text(second))
