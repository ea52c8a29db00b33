"""Writes cases as GNU C."""

from model import COUNT, DECLARED, Function, Global, Structure
from writer import Arguments, Value, Writer, lanes_of

TYPES = {"i8": "unsigned char", "i16": "unsigned short", "i32": "unsigned", "f32": "float"}
TYPES |= {"i64": "unsigned long", "f64": "double", "ptr": "void *"}
TYPES |= {"v4": "unsigned __attribute__((vector_size(16)))"}
TYPES |= {"v2": "unsigned long __attribute__((vector_size(16)))"}
SIGNED = {"i8": "signed char", "i16": "short", "i32": "int", "i64": "long"}
OPERATORS = {"add": "+", "sub": "-", "xor": "^", "and": "&", "or": "|", "shl": "<<", "lshr": ">>"}
LINKAGES = {
    "public": "",
    "static": "static",
    "hidden": '__attribute__((visibility("hidden")))',
    "protected": '__attribute__((visibility("protected")))',
    "weak": "__attribute__((weak))",
    "common": "__attribute__((common))",
    "thread": "__thread",
    "extern": "extern",
    "present": "extern __attribute__((weak))",
    "absent": "extern __attribute__((weak))",
}


class CWriter(Writer):
    def __init__(self) -> None:
        super().__init__()
        for name, text in TYPES.items():
            self.heading.append(f"typedef {text} {name};")
            self.heading.append(f"typedef {name} __attribute__((aligned(1))) loose_{name};")

    def let(self, kind: str, text: str) -> Value:
        name = self.fresh()
        self.body.append(f"    {kind} {name} = {text};")
        return kind, name

    def define_global(self, item: Global) -> None:
        kind = f"{'const ' if item.is_constant else ''}{item.element}"
        text = f"{LINKAGES[item.linkage]} {kind} {item.name}[{COUNT}]"
        text += f" __attribute__((aligned({item.alignment})))"
        if item.section:
            text += f' __attribute__((section("{item.section}")))'
        if item.linkage not in (*DECLARED, "common"):
            values = [self.constant(item.element, value)[1] for value in item.values]
            text += f" = {{{', '.join(value.removeprefix('(v4)') for value in values)}}}"
        self.heading.append(text + ";")
        if item.is_aliased:
            alias = f'__attribute__((alias("{item.name}"), aligned({item.alignment})))'
            self.heading.append(f"extern {kind} {item.name}_alias[{COUNT}] {alias};")

    def define_table(self, name: str, targets: list[str], is_exported: bool) -> None:
        entries = ", ".join(f"(ptr){target or 0}" for target in targets)
        linkage = "" if is_exported else "static "
        self.heading.append(f"{linkage}const ptr {name}[] = {{{entries}}};")

    def define_helper(self, name: str, linkage: str, number: int) -> None:
        body = ";" if linkage == "extern" else f" {{ return x ^ {number}; }}"
        start = f"{LINKAGES[linkage]} __attribute__((noinline))"
        self.heading.append(f"{start} i64 {name}(i64 x){body}")

    def structure(self, name: str, structure: Structure) -> str:
        fields = " ".join(f"{kind} m{number};" for number, kind in enumerate(structure.fields))
        packed = "__attribute__((packed)) " if structure.is_packed else ""
        self.heading.append(f"typedef struct {packed}{{ {fields} }} {name};")
        return name

    def prototype(self, function: Function) -> str:
        result = function.result
        if isinstance(result, Structure):
            result = self.structure(f"{function.name}_result", result)
        parameters = [
            f"ptr {'restrict ' if pointer.is_restricted else ''}{name}"
            for name, pointer in function.pointers.items()
        ]
        kind = function.number_type
        parameters += ["ptr r", f"{SIGNED[kind] if function.extension == 'signext' else kind} n"]
        parameters += ["i64 i", "v4 v"]
        if function.argument:
            parameters.append(self.structure(f"{function.name}_argument", function.argument) + " s")
        return f"{result} {function.name}({', '.join(parameters)})"

    def fields_of(self, name: str, structure: Structure | None) -> list[Value]:
        fields = structure.fields if structure else []
        return [self.let(kind, f"{name}.m{number}") for number, kind in enumerate(fields)]

    def begin(self, function: Function) -> Arguments:
        self.body.append(self.prototype(function) + " {")
        p, q, r = (("ptr", name) for name in "pqr")
        n = self.let(function.number_type, "n")
        fields = self.fields_of("s", function.argument)
        return Arguments(p, q, r, n, ("i64", "i"), ("v4", "v"), fields)

    def end(self, function: Function, results: list[Value]) -> None:
        text = ", ".join(text for _, text in results)
        if isinstance(function.result, Structure):
            text = f"({function.name}_result){{{text}}}"
        self.body.append(f"    return {text};\n}}")

    def begin_caller(self, name: str) -> tuple[Value, Value]:
        self.body.append(f"void {name}(ptr in, ptr out) {{")
        return ("ptr", "in"), ("ptr", "out")

    def call_case(self, function: Function, arguments: Arguments) -> list[Value]:
        self.heading.append(self.prototype(function) + ";")
        texts = [text for _, text in arguments.plain()]
        if function.argument:
            fields = ", ".join(text for _, text in arguments.fields)
            texts.append(f"({function.name}_argument){{{fields}}}")
        call = f"{function.name}({', '.join(texts)})"
        if isinstance(function.result, Structure):
            return self.fields_of(self.let(f"{function.name}_result", call)[1], function.result)
        return [self.let(function.result, call)]

    def end_caller(self) -> None:
        self.body.append("}")

    def constant(self, kind: str, number: int) -> Value:
        if kind == "v4":
            return kind, f"(v4){{{', '.join(map(str, lanes_of(number)))}}}"
        return kind, f"({kind}){number}ul"

    def address(self, name: str) -> Value:
        return "ptr", f"(ptr){name}"

    def string(self, text: str) -> Value:
        return "ptr", f'(ptr)"{text}"'

    def offset(self, pointer: Value, element: str, index: Value) -> Value:
        return self.let("ptr", f"({element} *){pointer[1]} + (long){index[1]}")

    def load(self, kind: str, pointer: Value, is_aligned: bool) -> Value:
        return self.let(kind, f"*({'' if is_aligned else 'loose_'}{kind} *){pointer[1]}")

    def store(self, value: Value, pointer: Value, is_aligned: bool) -> None:
        kind = f"{'' if is_aligned else 'loose_'}{value[0]}"
        self.body.append(f"    *({kind} *){pointer[1]} = {value[1]};")

    def binary(self, operation: str, left: Value, right: Value) -> Value:
        return self.let(left[0], f"{left[1]} {OPERATORS[operation]} {right[1]}")

    def resize(self, value: Value, kind: str, is_signed: bool = False) -> Value:
        return self.let(kind, f"({SIGNED[value[0]]}){value[1]}" if is_signed else value[1])

    def reinterpret(self, value: Value, kind: str) -> Value:
        return self.let(kind, f"(union {{ {value[0]} from; {kind} to; }}){{{value[1]}}}.to")

    def shuffle(self, left: Value, right: Value, mask: list[int]) -> Value:
        lanes = ", ".join(map(str, mask))
        return self.let("v4", f"__builtin_shufflevector({left[1]}, {right[1]}, {lanes})")

    def half(self, vector: Value, which: int) -> Value:
        return self.let("i64", f"((v2){vector[1]})[{which}]")

    def widen(self, number: Value) -> Value:
        return self.let("v4", f"(v4)(v2){{{number[1]}, 0}}")

    def if_equal(self, left: Value, right: Value, then: Value, otherwise: Value) -> Value:
        return self.let(then[0], f"{left[1]} == {right[1]} ? {then[1]} : {otherwise[1]}")

    def switch(self, selector: Value, value: Value, arms: list[tuple[str, int]]) -> Value:
        result = self.let(*value)
        self.body.append(f"    switch ({selector[1]}) {{")
        for case, (operation, number) in enumerate(arms):
            change = f"{result[1]} {OPERATORS[operation]}= {number}"
            self.body.append(f"    case {case}: {change}; break;")
        self.body.append("    }")
        return result

    def call_helper(self, name: str, value: Value) -> Value:
        return self.let("i64", f"{name}({value[1]})")
