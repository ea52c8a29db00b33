"""Spells out the files of a batch: its functions, their callers, and the rest of the program."""

from random import Random

from c_writer import CWriter
from ir_writer import IrWriter
from model import COUNT, SIZES, Function, Global, Place, Step, Structure
from writer import Arguments, Value, Writer

WRITERS: dict[str, type[CWriter] | type[IrWriter]] = {"c": CWriter, "ir": IrWriter}
BITS_OF = {"f32": "i32", "f64": "i64"}
SLOT = 16  # the bytes of each argument and result in tests/data/edges/driver.c
# Some are the ends of others, which a linker merges.
STRINGS = ("lanes", "planes", "airplanes", "shuffle", "reshuffle")


class Body:
    """Writes one function."""

    def __init__(self, writer: Writer, function: Function) -> None:
        self.writer, self.function = writer, function
        self.arguments = writer.begin(function)
        self.n = writer.resize(self.arguments.n, "i64", function.extension == "signext")
        self.number, self.vector = self.arguments.i, self.arguments.vector

    def by(self, operation: str, value: Value, number: int) -> Value:
        return self.writer.binary(operation, value, self.writer.constant("i64", number))

    def base(self, name: str, step: Step) -> Value:
        if name == "r":
            return self.writer.load("ptr", self.arguments.r, True)
        if name == "string":
            return self.writer.string(STRINGS[step.number % len(STRINGS)])
        if item := self.function.find(name):
            return self.writer.address(name + "_alias" * item.is_aliased)
        return self.arguments.p if name == "p" else self.arguments.q

    def choice(self, place: Place, step: Step) -> Value:
        writer, bit = self.writer, self.by("and", self.by("lshr", self.n, 2), 1)
        if not place.through_table:
            first, second = (self.base(name, step) for name in place.bases)
            return writer.if_equal(bit, writer.constant("i64", 0), first, second)
        table = "_or_".join(place.bases)
        writer.define_table(table, place.bases, False)
        return writer.load("ptr", writer.offset(writer.address(table), "ptr", bit), True)

    def pointer(self, place: Place, step: Step) -> Value:
        base = self.choice(place, step) if place.bases[1:] else self.base(place.bases[0], step)
        index = self.writer.constant("i64", place.index)
        if place.indexing == "masked":
            index = self.by("and", self.n, COUNT - 1)
        elif place.indexing == "biased":
            index = self.by("sub", self.arguments.i, 1)
        return self.writer.offset(base, place.element, index)

    def is_aligned(self, place: Place) -> bool:
        if pointer := self.function.pointers.get(place.bases[0]):
            return pointer.is_aligned
        items = map(self.function.find, place.bases)
        return all(item and item.alignment >= SIZES[item.element] for item in items)

    def mix(self, value: Value) -> None:
        writer = self.writer
        if value[0] == "v4":
            self.vector = writer.binary("xor", self.vector, value)
            return
        if value[0] in BITS_OF:
            value = writer.reinterpret(value, BITS_OF[value[0]])
        shifted = self.by("shl", self.number, 1)
        self.number = writer.binary("xor", shifted, writer.resize(value, "i64"))

    def value_as(self, kind: str, shift: int = 0) -> Value:
        """Something that depends on both accumulators."""
        writer = self.writer
        if kind == "v4":
            return writer.binary("xor", self.vector, writer.widen(self.number))
        number = writer.binary("xor", self.number, writer.half(self.vector, shift % 2))
        bits = writer.resize(self.by("lshr", number, shift), BITS_OF.get(kind, kind))
        return writer.reinterpret(bits, kind) if kind in BITS_OF else bits

    def test(self, left: Value, right: Value) -> None:
        outcomes = (self.writer.constant("i64", number) for number in (3, 12))
        self.mix(self.writer.if_equal(left, right, *outcomes))

    def run(self, step: Step) -> None:
        writer, place, random = self.writer, step.place, Random(step.number)
        if place and step.kind == "load":
            self.mix(writer.load(place.element, self.pointer(place, step), self.is_aligned(place)))
        elif place:
            value = self.value_as(place.element)
            writer.store(value, self.pointer(place, step), self.is_aligned(place))
        elif step.kind == "shuffle":
            other = writer.constant("v4", random.getrandbits(128))
            self.vector = writer.shuffle(self.vector, other, random.sample(range(6), 4))
        elif step.kind == "number":
            self.mix(self.n)
        elif step.kind == "field":
            self.mix(self.arguments.fields[step.number % len(self.arguments.fields)])
        elif step.kind == "call":
            helper = f"{self.function.name}_helper{step.number:x}"
            writer.define_helper(helper, self.function.helper_linkage, step.number + len(step.name))
            self.number = writer.call_helper(helper, self.number)
        elif step.kind == "switch":
            operations = random.sample(("add", "xor", "and", "or", "shl", "lshr"), 6)
            arms = [(operation, random.randrange(1, 32)) for operation in operations]
            self.number = writer.switch(self.by("and", self.n, 7), self.number, arms)
        elif step.kind == "same":
            self.test(self.arguments.p, self.base(step.name, step))
        elif step.name:
            writer.define_global(Global(step.name, "i8", [], False, "absent", 1))
            self.test(writer.address(step.name), writer.constant("ptr", 0))
        else:
            self.test(self.arguments.p, self.arguments.q)

    def finish(self) -> None:
        result = self.function.result
        kinds = result.fields if isinstance(result, Structure) else [result]
        values = [self.value_as(kind, shift) for shift, kind in enumerate(kinds)]
        self.writer.end(self.function, values)


def functions_text(language: str, functions: list[Function]) -> str:
    """A table shows the driver where each function's globals are, and keeps them all in being."""
    writer = WRITERS[language]()
    for function in functions:
        for item in function.globals:
            writer.define_global(item)
        places = [item.name * item.is_shown for item in function.globals]
        writer.define_table(f"{function.name}_places", places, True)
        body = Body(writer, function)
        for step in function.steps:
            body.run(step)
        body.finish()
    return writer.text()


def callers_text(language: str, functions: list[Function]) -> str:
    """Gives each function one signature for the driver: arguments in slots, results in slots."""
    writer = WRITERS[language]()

    def slot(slots: Value, number: int) -> Value:
        return writer.offset(slots, "i8", writer.constant("i64", SLOT * number))

    for function in functions:
        given, taken = writer.begin_caller(f"{function.name}_caller")
        kinds = ["ptr", "ptr", "ptr", "i64", "i64", "v4"]
        kinds += function.argument.fields if function.argument else []
        p, q, r, n, i, vector, *fields = (
            writer.load(kind, slot(given, number), True) for number, kind in enumerate(kinds)
        )
        results = writer.call_case(function, Arguments(p, q, r, n, i, vector, fields))
        for number, result in enumerate(results):
            writer.store(result, slot(taken, number), True)
        writer.end_caller()
    return writer.text()


def others_text(functions: list[Function], linkages: tuple[str, ...]) -> str:
    """Assembly that defines, in its own way, the globals and helpers of these linkages."""
    lines = ['.section .note.GNU-stack, "", @progbits']
    for function in functions:
        for item in function.globals:
            if item.linkage in linkages:
                name, content = item.name, Random(item.name).randbytes(item.size)
                lines += [".section .rodata" if item.is_constant else ".data", ".balign 32"]
                lines += [f".globl {name}; .type {name}, @object; .size {name}, {item.size}"]
                lines += [f"{name}: .byte {', '.join(map(str, content))}"]
        for step in function.steps:
            if step.kind == "call" and function.helper_linkage in linkages:
                name = f"{function.name}_helper{step.number:x}"
                lines += [f".text; .globl {name}; .type {name}, @function"]
                lines += [f"{name}: lea 7(%rdi), %rax; ret"]
    return "\n".join([*lines, ""])
