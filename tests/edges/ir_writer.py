"""Writes cases as LLVM IR."""

from model import COUNT, DECLARED, SIZES, Function, Global, Structure
from writer import Arguments, Value, Writer, lanes_of

TYPES = {"f32": "float", "f64": "double", "v4": "<4 x i32>", "v2": "<2 x i64>"}
LINKAGES = {"public": "", "static": "internal", "thread": "thread_local", "extern": "external"}
LINKAGES |= {"present": "extern_weak", "absent": "extern_weak"}


def spelled(kind: str) -> str:
    return TYPES.get(kind, kind)


def typed(value: Value) -> str:
    return f"{spelled(value[0])} {value[1]}"


def type_of(kind: Structure | str) -> str:
    if isinstance(kind, str):
        return spelled(kind)
    fields = ", ".join(map(spelled, kind.fields))
    return f"<{{ {fields} }}>" if kind.is_packed else f"{{ {fields} }}"


def returns_in_memory(function: Function) -> bool:
    return isinstance(function.result, Structure) and function.result.in_memory


def signature(function: Function, number_type: str) -> tuple[str, list[str]]:
    """The result's type, and those of the parameters with their attributes."""
    parameters = [
        f"ptr{' noalias' * pointer.is_restricted}{' align 16' * pointer.is_aligned}"
        for pointer in function.pointers.values()
    ]
    parameters += ["ptr", number_type, "i64", spelled("v4")]
    if function.argument:
        whole = type_of(function.argument)
        parameters.append(f"ptr byval({whole}) align 16" if function.argument.in_memory else whole)
    if returns_in_memory(function):
        return "void", [f"ptr noalias sret({type_of(function.result)}) align 16", *parameters]
    return type_of(function.result), parameters


class IrWriter(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.heading.append('target triple = "x86_64-unknown-linux-gnu"')

    def let(self, kind: str, text: str) -> Value:
        name = "%" + self.fresh()
        self.body.append(f"  {name} = {text}")
        return kind, name

    def define_global(self, item: Global) -> None:
        array = f"[{COUNT} x {spelled(item.element)}]"
        text = f"@{item.name} = {LINKAGES.get(item.linkage, item.linkage)} "
        text += f"{'constant' if item.is_constant else 'global'} {array}"
        if item.linkage not in DECLARED:
            text += f" [{', '.join(typed(self.constant(item.element, n)) for n in item.values)}]"
        if item.section:
            text += f', section "{item.section}"'
        if item.linkage.endswith("_odr"):
            self.heading.append(f"${item.name} = comdat any")
            text += ", comdat"
        self.heading.append(f"{text}, align {item.alignment}")
        if item.is_aliased:
            self.heading.append(f"@{item.name}_alias = alias {array}, ptr @{item.name}")

    def define_table(self, name: str, targets: list[str], is_exported: bool) -> None:
        entries = ", ".join(typed(self.address(target)) for target in targets)
        linkage = "" if is_exported else "internal "
        self.heading.append(f"@{name} = {linkage}constant [{len(targets)} x ptr] [{entries}]")

    def define_helper(self, name: str, linkage: str, number: int) -> None:
        if linkage == "extern":
            self.heading.append(f"declare i64 @{name}(i64)")
            return
        start = f"define {LINKAGES.get(linkage, linkage)} i64 @{name}(i64 %x) noinline"
        self.heading.append(f"{start} {{\n  %y = xor i64 %x, {number}\n  ret i64 %y\n}}")

    def field_address(self, structure: Structure, pointer: str, number: int) -> Value:
        indices = f"i32 0, i32 {number}"
        return self.let("ptr", f"getelementptr {type_of(structure)}, ptr {pointer}, {indices}")

    def take_apart(self, structure: Structure, whole: str) -> list[Value]:
        return [
            self.load(kind, self.field_address(structure, whole, number), False)
            if structure.in_memory
            else self.let(kind, f"extractvalue {type_of(structure)} {whole}, {number}")
            for number, kind in enumerate(structure.fields)
        ]

    def put_together(self, structure: Structure, fields: list[Value], pointer: str) -> str:
        whole = pointer if structure.in_memory else "poison"
        for number, field in enumerate(fields):
            if structure.in_memory:
                self.store(field, self.field_address(structure, pointer, number), False)
            else:
                text = f"insertvalue {type_of(structure)} {whole}, {typed(field)}, {number}"
                _, whole = self.let("", text)
        return whole

    def begin(self, function: Function) -> Arguments:
        result, types = signature(function, f"{function.number_type} {function.extension}")
        names = ["result"] * returns_in_memory(function) + list("pqrnivs")
        parameters = ", ".join(f"{kind} %{name}" for kind, name in zip(types, names))
        self.body.append(f"define {result} @{function.name}({parameters}) nounwind {{")
        p, q, r = (("ptr", "%" + name) for name in "pqr")
        fields = self.take_apart(function.argument, "%s") if function.argument else []
        return Arguments(p, q, r, (function.number_type, "%n"), ("i64", "%i"), ("v4", "%v"), fields)

    def end(self, function: Function, results: list[Value]) -> None:
        value = results[0][1]
        if isinstance(function.result, Structure):
            value = self.put_together(function.result, results, "%result")
        text = "void" if returns_in_memory(function) else f"{type_of(function.result)} {value}"
        self.body.append(f"  ret {text}\n}}")

    def begin_caller(self, name: str) -> tuple[Value, Value]:
        self.body.append(f"define void @{name}(ptr %in, ptr %out) {{")
        return ("ptr", "%in"), ("ptr", "%out")

    def with_junk(self, function: Function, number: Value) -> Value:
        if not function.extension or function.number_type == "i64":
            return number
        narrow = self.resize(number, function.number_type)
        low = self.resize(self.resize(narrow, "i32", function.extension == "signext"), "i64")
        return self.binary("or", low, self.binary("shl", number, self.constant("i64", 32)))

    def call_case(self, function: Function, arguments: Arguments) -> list[Value]:
        result, types = signature(function, "i64")
        self.heading.append(f"declare {result} @{function.name}({', '.join(types)})")
        values = [text for _, text in arguments.plain()]
        values[3] = self.with_junk(function, arguments.n)[1]
        if function.argument:
            _, room = self.let("ptr", f"alloca {type_of(function.argument)}, align 16")
            values.append(self.put_together(function.argument, arguments.fields, room))
        if returns_in_memory(function):
            values.insert(0, self.let("ptr", f"alloca {type_of(function.result)}, align 16")[1])
        passed = ", ".join(f"{kind} {value}" for kind, value in zip(types, values))
        call = f"call {result} @{function.name}({passed})"
        if isinstance(function.result, str):
            return [self.let(function.result, call)]
        if not function.result.in_memory:
            return self.take_apart(function.result, self.let("", call)[1])
        self.body.append("  " + call)
        return self.take_apart(function.result, values[0])

    def end_caller(self) -> None:
        self.body.append("  ret void\n}")

    def constant(self, kind: str, number: int) -> Value:
        if kind == "v4":
            return kind, f"<{', '.join(typed(self.constant('i32', n)) for n in lanes_of(number))}>"
        return kind, "null" if kind == "ptr" else f"u0x{number:x}"

    def address(self, name: str) -> Value:
        return "ptr", "@" + name if name else "null"

    def string(self, text: str) -> Value:
        value = f'[{len(text) + 1} x i8] c"{text}\\00"'
        self.heading.append(f"@.str.{text} = private unnamed_addr constant {value}, align 1")
        return self.address(f".str.{text}")

    def offset(self, pointer: Value, element: str, index: Value) -> Value:
        operands = f"{typed(pointer)}, {typed(index)}"
        return self.let("ptr", f"getelementptr {spelled(element)}, {operands}")

    def load(self, kind: str, pointer: Value, is_aligned: bool) -> Value:
        alignment = SIZES[kind] if is_aligned else 1
        return self.let(kind, f"load {spelled(kind)}, {typed(pointer)}, align {alignment}")

    def store(self, value: Value, pointer: Value, is_aligned: bool) -> None:
        alignment = SIZES[value[0]] if is_aligned else 1
        self.body.append(f"  store {typed(value)}, {typed(pointer)}, align {alignment}")

    def binary(self, operation: str, left: Value, right: Value) -> Value:
        return self.let(left[0], f"{operation} {typed(left)}, {right[1]}")

    def resize(self, value: Value, kind: str, is_signed: bool = False) -> Value:
        if kind == value[0]:
            return value
        operation = "trunc" if SIZES[kind] < SIZES[value[0]] else "sext" if is_signed else "zext"
        return self.let(kind, f"{operation} {typed(value)} to {kind}")

    def reinterpret(self, value: Value, kind: str) -> Value:
        return self.let(kind, f"bitcast {typed(value)} to {spelled(kind)}")

    def shuffle(self, left: Value, right: Value, mask: list[int]) -> Value:
        lanes = ", ".join(f"i32 {lane}" for lane in mask)
        return self.let("v4", f"shufflevector {typed(left)}, {typed(right)}, <4 x i32> <{lanes}>")

    def half(self, vector: Value, which: int) -> Value:
        halves = self.reinterpret(vector, "v2")
        return self.let("i64", f"extractelement {typed(halves)}, i32 {which}")

    def widen(self, number: Value) -> Value:
        halves = self.let("v2", f"insertelement <2 x i64> zeroinitializer, {typed(number)}, i32 0")
        return self.reinterpret(halves, "v4")

    def if_equal(self, left: Value, right: Value, then: Value, otherwise: Value) -> Value:
        condition = self.let("i1", f"icmp eq {typed(left)}, {right[1]}")
        return self.let(then[0], f"select {typed(condition)}, {typed(then)}, {typed(otherwise)}")

    def switch(self, selector: Value, value: Value, arms: list[tuple[str, int]]) -> Value:
        *labels, other, join = (self.fresh() for _ in range(len(arms) + 2))
        cases = " ".join(f"i64 {case}, label %{label}" for case, label in enumerate(labels))
        self.body.append(f"  switch {typed(selector)}, label %{other} [{cases}]")
        incoming = []
        for label, (operation, number) in zip([*labels, other], [*arms, ("or", 0)]):
            self.body.append(f"{label}:")
            _, result = self.binary(operation, value, self.constant("i64", number))
            incoming.append(f"[{result}, %{label}]")
            self.body.append(f"  br label %{join}")
        self.body.append(f"{join}:")
        return self.let("i64", f"phi i64 {', '.join(incoming)}")

    def call_helper(self, name: str, value: Value) -> Value:
        return self.let("i64", f"call i64 @{name}({typed(value)})")
