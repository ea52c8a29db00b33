"""What a language must be able to write, so that each function is described once for C and IR."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from model import Function, Global

Value = tuple[str, str]  # its type and its text


@dataclass(frozen=True)
class Arguments:
    p: Value
    q: Value
    r: Value
    n: Value
    i: Value
    vector: Value
    fields: list[Value]

    def plain(self) -> list[Value]:
        return [self.p, self.q, self.r, self.n, self.i, self.vector]


def lanes_of(vector: int) -> list[int]:
    return [vector >> 32 * lane & 0xFFFFFFFF for lane in range(4)]


class Writer(ABC):
    """Collects one file. Integers are unsigned, and types are named as in model.SIZES."""

    def __init__(self) -> None:
        self.heading: list[str] = []
        self.body: list[str] = []
        self.count = 0

    def text(self) -> str:
        return "\n".join([*dict.fromkeys(self.heading), *self.body, ""])

    def fresh(self) -> str:
        self.count += 1
        return f"t{self.count}"

    @abstractmethod
    def define_global(self, item: Global) -> None: ...

    @abstractmethod
    def define_table(self, name: str, targets: list[str], is_exported: bool) -> None:
        """Constant pointers. An empty target is null."""

    @abstractmethod
    def define_helper(self, name: str, linkage: str, number: int) -> None:
        """A function that is not inlined, and xors its argument with the number."""

    @abstractmethod
    def begin(self, function: Function) -> Arguments: ...

    @abstractmethod
    def end(self, function: Function, results: list[Value]) -> None: ...

    @abstractmethod
    def begin_caller(self, name: str) -> tuple[Value, Value]:
        """Starts `void name(ptr, ptr)`."""

    @abstractmethod
    def call_case(self, function: Function, arguments: Arguments) -> list[Value]:
        """n comes as 64 bits, of which as much junk as the convention allows is passed on."""

    @abstractmethod
    def end_caller(self) -> None: ...

    @abstractmethod
    def constant(self, kind: str, number: int) -> Value: ...

    @abstractmethod
    def address(self, name: str) -> Value: ...

    @abstractmethod
    def string(self, text: str) -> Value: ...

    @abstractmethod
    def offset(self, pointer: Value, element: str, index: Value) -> Value: ...

    @abstractmethod
    def load(self, kind: str, pointer: Value, is_aligned: bool) -> Value: ...

    @abstractmethod
    def store(self, value: Value, pointer: Value, is_aligned: bool) -> None: ...

    @abstractmethod
    def binary(self, operation: str, left: Value, right: Value) -> Value: ...

    @abstractmethod
    def resize(self, value: Value, kind: str, is_signed: bool = False) -> Value: ...

    @abstractmethod
    def reinterpret(self, value: Value, kind: str) -> Value: ...

    @abstractmethod
    def shuffle(self, left: Value, right: Value, mask: list[int]) -> Value: ...

    @abstractmethod
    def half(self, vector: Value, which: int) -> Value: ...

    @abstractmethod
    def widen(self, number: Value) -> Value:
        """A vector with the 64-bit number in its low half."""

    @abstractmethod
    def if_equal(self, left: Value, right: Value, then: Value, otherwise: Value) -> Value: ...

    @abstractmethod
    def switch(self, selector: Value, value: Value, arms: list[tuple[str, int]]) -> Value:
        """Applies the selected arm's operation and number to the value, if there is such an arm."""

    @abstractmethod
    def call_helper(self, name: str, value: Value) -> Value: ...
