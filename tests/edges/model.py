"""What a case is, in no language's terms, and how one is drawn at random.

A function keeps two accumulators, a number and a vector. Each step mixes something into one of
them, or stores one. Its arguments are the pointers p and q, r which holds a third pointer, the
number n, the index i which is 1 to 4, the vector, and perhaps a structure.
"""

from dataclasses import dataclass
from random import Random

SIZES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "f32": 4, "f64": 8, "v4": 16, "ptr": 8}
INTEGERS = ("i8", "i16", "i32", "i64")
ELEMENTS = (*INTEGERS, "v4")
COUNT = 4  # the elements of every array, and behind every pointer

# Another file defines what is `extern` or `present`, and overrides what is `weak`. `absent` is a
# weak reference that nothing satisfies.
C_LINKAGES = ("public", "static", "static", "hidden", "protected", "weak", "extern")
IR_LINKAGES = (*C_LINKAGES, "private", "weak_odr", "linkonce_odr", "dso_local")
DECLARED = ("extern", "present", "absent")
CONSTANT_SECTIONS = (".rodata.own", ".constants", ".data.rel.ro.own")
VARIABLE_SECTIONS = (".data.own", ".variables", ".data.rel.rot")


@dataclass
class Global:
    name: str
    element: str
    values: list[int]
    is_constant: bool
    linkage: str
    alignment: int
    section: str = ""
    is_aliased: bool = False  # the function knows it by a second name
    is_sealed: bool = False  # a static variable that nothing stores to or takes the address of

    @property
    def size(self) -> int:
        return COUNT * SIZES[self.element]

    @property
    def is_shown(self) -> bool:
        """To the driver, which fills it and points into it."""
        return self.linkage != "thread" and not self.is_sealed

    @property
    def takes_stores(self) -> bool:
        return not self.is_constant and not self.is_sealed


@dataclass
class Place:
    """An element of a global or behind a pointer. With two globals, n's low bit chooses."""

    bases: list[str]  # "p", "q", "r", "string" or names of globals
    element: str
    indexing: str  # fixed, masked (by n) or biased (i - 1)
    index: int
    through_table: bool = False  # the choice is a load from a constant table of pointers


@dataclass
class Step:
    kind: str
    number: int
    place: Place | None = None
    name: str = ""


@dataclass
class Pointer:
    is_restricted: bool
    is_aligned: bool


@dataclass
class Structure:
    fields: list[str]
    is_packed: bool
    in_memory: bool  # in IR: byval or sret


@dataclass
class Function:
    name: str
    globals: list[Global]
    steps: list[Step]
    pointers: dict[str, Pointer]
    number_type: str
    extension: str  # of n: "", signext or zeroext. Steps read it as signed if it is signext.
    argument: Structure | None
    result: Structure | str
    helper_linkage: str

    def find(self, name: str) -> Global | None:
        return next((each for each in self.globals if each.name == name), None)

    def places(self) -> list[Place]:
        return [step.place for step in self.steps if step.place]


def random_global(random: Random, name: str, element: str, language: str) -> Global:
    is_constant = random.random() < 0.4
    linkage = random.choice(IR_LINKAGES if language == "ir" else C_LINKAGES)
    values = [random.getrandbits(8 * SIZES[element]) for _ in range(COUNT)]
    alignment = max(SIZES[element], random.choice((1, 1, 16, 32)))
    drawn = Global(name, element, values, is_constant, linkage, alignment)
    detail = random.random()
    if linkage == "extern" and detail < 0.1:
        drawn.linkage = "present"
    if linkage in DECLARED or linkage.endswith("_odr"):
        return drawn
    if detail < 0.15:
        drawn.section = random.choice(CONSTANT_SECTIONS if is_constant else VARIABLE_SECTIONS)
    elif detail < 0.17 and linkage != "weak":
        drawn.is_aliased = True
    elif detail < 0.19 and not is_constant:
        drawn.linkage = "thread"
    elif detail < 0.55 and not is_constant:
        drawn.values = [0] * COUNT
        drawn.linkage = "common" if detail < 0.25 else linkage
    elif detail > 0.55 and linkage == "static":
        drawn.is_sealed = not is_constant
    return drawn


def random_place(random: Random, owned: list[Global], is_store: bool) -> Place:
    usable = [each for each in owned if each.takes_stores or not is_store]
    indexing = random.choice(("fixed", "fixed", "fixed", "masked", "biased"))
    index = random.randrange(COUNT)
    if not is_store and random.random() < 0.04:
        return Place(["string"], "i8", indexing, index)
    if not usable or random.random() < 0.3:
        return Place([random.choice("pppqqqr")], random.choice(ELEMENTS), indexing, index)
    first = random.choice(usable)
    place = Place([first.name], first.element, indexing, index)
    others = [each for each in usable if each != first and each.element == first.element]
    if others and random.random() < 0.12:
        second = random.choice(others)
        place.bases.append(second.name)
        place.through_table = first.is_shown and second.is_shown and index % 2 == 0
    return place


def random_structure(random: Random) -> Structure:
    fields = random.choices((*INTEGERS, "i32", "f32", "f64", "v4"), k=random.randint(1, 4))
    return Structure(fields, random.random() < 0.25, random.random() < 0.4)


def random_step(random: Random, function: Function) -> Step:
    weights = {"load": 45, "store": 25, "shuffle": 8, "number": 8, "call": 3, "switch": 2}
    weights |= {"field": 25 if function.argument else 0, "exists": 1, "same": 2}
    (kind,) = random.choices(list(weights), list(weights.values()))
    step = Step(kind, random.getrandbits(24))
    if kind in ("load", "store"):
        step.place = random_place(random, function.globals, kind == "store")
    elif kind == "exists":
        step.name = f"{function.name}_absent"
    elif kind == "same":
        variables = [each.name for each in function.globals if each.takes_stores]
        step.name = random.choice(variables or ["q"])
    return step


def random_function(random: Random, name: str, language: str) -> Function:
    elements = random.choices(ELEMENTS, k=2)
    results: list[Structure | str] = [random_structure(random), *ELEMENTS, "i64", "v4", "v4"]
    function = Function(
        name,
        globals=[
            random_global(random, f"{name}_g{number}", random.choice(elements), language)
            for number in range(random.randint(1, 3))
        ],
        steps=[],
        pointers={
            pointer: Pointer(random.random() < 0.2, random.random() < 0.3) for pointer in "pq"
        },
        number_type=random.choice(INTEGERS),
        extension=random.choice(("", "signext", "zeroext")),
        argument=random_structure(random) if random.random() < 0.1 else None,
        result=random.choice(results),
        helper_linkage=random.choice(("static", "hidden", "public", "weak", "extern")),
    )
    function.steps = [random_step(random, function) for _ in range(random.randint(2, 4))]
    return function
