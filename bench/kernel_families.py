"""Finds more kernels and their references in libyuv, libvpx and libaom, by their names."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import harness

LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
YUV_HEADERS = [Path(f"/usr/include/libyuv/{name}.h") for name in ("row", "scale_row", "rotate_row")]
STRIDES = "in 128..65536 step 64"


@dataclass(frozen=True)
class Pair:
    library: str
    reference: str
    kernel: str
    kind: str
    signature: str
    assumptions: str


PREDICT = "void(ptr dst, i64 stride, ptr above, ptr left"
COMPARE = "(ptr src, i32 src_stride, ptr ref, i32 ref_stride"
COPY = "void(ptr src, i64 src_stride, ptr dst, i64 dst_stride, "
FILTER = "void(ptr dst, i32 stride, ptr blimit, ptr limit, ptr thresh)"
TEN_BITS = "bd = 10; above[i16] in 0..1023; left[i16] in 0..1023"
RESIDUAL = "src[i16] in -255..255"
LIMITS = "blimit[i8] = 60; limit[i8] = 10; thresh[i8] = 2"

# A name without its prefix, the signature, and facts besides those on strides.
FAMILIES = [
    (r"(dc|dc_left|dc_top|dc_128)_predictor_\w+", PREDICT + ")", ""),
    (r"[vh]_predictor_\w+", PREDICT + ")", ""),
    (r"(d\d+|tm)_predictor_\w+", PREDICT + ")", ""),
    (r"paeth_predictor_\w+", PREDICT + ")", ""),
    (r"smooth\w*_predictor_\w+", PREDICT + ")", ""),
    (r"highbd_(dc\w*|v|h)_predictor_\w+", PREDICT + ", i32 bd)", TEN_BITS),
    (r"highbd_(d\d+|tm)_predictor_\w+", PREDICT + ", i32 bd)", TEN_BITS),
    (r"sad(_skip_)?\d+x\d+", "i32" + COMPARE + ")", ""),
    (r"sad\d+x\d+_avg", "i32" + COMPARE + ", ptr second)", ""),
    (r"(variance|mse)\d+x\d+", "i32" + COMPARE + ", ptr dst_sse)", ""),
    (r"get\d+x\d+var", "void" + COMPARE + ", ptr dst_sse, ptr dst_sum)", ""),
    (r"minmax_8x8", "void" + COMPARE + ", ptr dst_min, ptr dst_max)", ""),
    (r"sse", "i64" + COMPARE + ", i32 w, i32 h)", "w = 16; h = 8"),
    (
        r"sub_pixel_variance(4|8|16)x(4|8|16)",
        "i32(ptr src, i32 src_stride, i32 x, i32 y, ptr ref, i32 ref_stride, ptr dst_sse)",
        "x in 0..4 step 2; y in 0..4 step 2",
    ),
    (r"avg_(4x4|8x8)", "i32(ptr src, i32 stride)", ""),
    (r"hadamard(_lp)?_\d+x\d+", "void(ptr src, i64 stride, ptr dst)", RESIDUAL),
    (r"fdct(4x4|8x8)(_1)?", "void(ptr src, ptr dst, i32 stride)", RESIDUAL),
    (r"satd", "i32(ptr src, i32 n)", "n = 64; src[i32] in -32640..32640"),
    (r"get_mb_ss", "i32(ptr src)", RESIDUAL),
    (r"sum_squares_2d_i16", "i64(ptr src, i32 stride, i32 w, i32 h)", "w = 8; h = 8; " + RESIDUAL),
    (
        r"subtract_block",
        "void(i32 h, i32 w, ptr dst, i64 dst_stride, ptr src, i64 src_stride, ptr ref, i64 stride)",
        "h = 8; w in 16..32 step 16",
    ),
    (r"lpf_(horizontal|vertical)_(4|8)", FILTER, "stride = 32; " + LIMITS),
    (
        r"comp_avg_pred",
        "void(ptr dst, ptr src, i32 w, i32 h, ptr ref, i32 stride)",
        "w = 16; h = 8",
    ),
    (
        r"cdef_copy_rect8\w+",
        "void(ptr dst, i32 dst_stride, ptr src, i32 src_stride, i32 w, i32 h)",
        "w in 8..24 step 8; h = 8",
    ),
    (r"cfl_subsample_lbd\w+", "void(ptr src, i32 stride, ptr dst)", ""),
    (r"cfl_subsample_hbd\w+", "void(ptr src, i32 stride, ptr dst)", "src[i16] in 0..4095"),
    (r"cfl_subtract_average\w+", "void(ptr src, ptr dst)", "src[i16] in 0..32760"),
    (r"aom_convolve_copy", COPY + "i32 w, i32 h)", "w in 16..64 step 48; h = 8"),
    (
        r"vpx_convolve_(copy|avg)",
        COPY + "ptr filter, i32 x, i32 dx, i32 y, i32 dy, i32 w, i32 h)",
        "w in 16..64 step 48; h = 8",
    ),
]


def functions_of(library: str) -> set[str]:
    archive = LIBRARIES / f"lib{library}.a"
    if not archive.exists():
        print(f"skipped: lib{library}, as lib{library}-dev is not installed")
        return set()
    return set(re.findall(r" T (\w+)", harness.run(["nm", "--quiet", archive]).stdout))


def codec_families(library: str) -> Iterator[list[Pair]]:
    names = functions_of(library)
    suffixed = re.compile(r"(\w+)_(sse2|ssse3|sse4_1|avx|avx2|avx512)")
    found = [suffixed.fullmatch(name) for name in sorted(names)]
    kernels = [(match[0], match[1]) for match in found if match and f"{match[1]}_c" in names]
    for pattern, signature, facts in FAMILIES:
        open_strides = [name for name in re.findall(r"\w*stride", signature) if name not in facts]
        strides = [f"{name} {STRIDES}" for name in open_strides]
        yield [
            Pair(library, f"{stem}_c", kernel, library, signature, "; ".join([*strides, facts]))
            for kernel, stem in kernels
            if re.fullmatch(f"({library}_)?({pattern})", stem)
        ]


def yuv_pair(kernel: str, reference: str, prototype: str) -> Pair | None:
    """None if a parameter is neither a plain pointer, a stride nor a width."""
    parameters, facts = [], []
    for declaration in prototype.split(","):
        name = re.findall(r"\w+", declaration)[-1]
        if "*" in declaration and "struct" not in declaration:
            is_output = "const" not in declaration and not name.startswith("dst")
            parameters.append(f"ptr {'dst_' * is_output}{name}")
        elif re.search("stride|width", name) and "*" not in declaration:
            parameters.append(f"{'i64' if 'ptrdiff_t' in declaration else 'i32'} {name}")
            widths = "in 1..40" if "_Any_" in kernel else "= 96"
            facts.append(f"{name} {'= 512' if 'stride' in name else widths}")
        else:
            return None
    return Pair("yuv", reference, kernel, "yuv", f"void({', '.join(parameters)})", "; ".join(facts))


def yuv_families() -> Iterator[list[Pair]]:
    names = functions_of("yuv")
    text = "".join(header.read_text() for header in YUV_HEADERS if names)
    prototypes = dict(re.findall(r"void (\w+)_C\(([^)]*)\);", text))
    for stem, prototype in sorted(prototypes.items()):
        # An _Any_ kernel with a reference of its own has another contract.
        wrapper = "" if f"{stem}_Any" in prototypes else "(_Any)?"
        kernels = sorted(filter(re.compile(rf"{stem}{wrapper}_(SS|AVX)\w*").fullmatch, names))
        pairs = [yuv_pair(kernel, f"{stem}_C", prototype) for kernel in kernels]
        yield [pair for pair in pairs if pair and f"{stem}_C" in names]


def sample_pairs(most: int, seed: int, known: set[str]) -> list[Pair]:
    """At most so many of each family, but none of the known kernels."""
    choose = random.Random(seed)
    pairs = []
    for family in [*yuv_families(), *codec_families("vpx"), *codec_families("aom")]:
        new = [pair for pair in family if pair.kernel not in known]
        pairs += choose.sample(new, min(most, len(new)))
    return pairs
