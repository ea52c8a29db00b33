// V8 as the compiler of a sweep: reads the LLVM IR that `vshuf-verify sweep --type v16i8` writes,
// and compiles the same functions as WebAssembly. Under --print-wasm-code, node prints their code.
'use strict';

const V128 = 0x7b;
const [TYPES, FUNCTIONS, CODE, CUSTOM] = [1, 3, 10, 0];
const [LOCAL_GET, LOCAL_SET, END] = [0x20, 0x21, 0x0b];
const [V128_CONST, I8X16_SHUFFLE] = [[0xfd, 0x0c], [0xfd, 0x0d]];

const number = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...number(n >>> 7)]);
const list = (items) => [...number(items.length), ...items.flat()];
const text = (string) => list([...Buffer.from(string)]);
const section = (id, bytes) => [id, ...list(bytes)];

// Each value of the IR becomes a local. An undefined lane may be any, so it keeps its own.
function translate(parameters, lines) {
    const locals = parameters.match(/%\w+/g);
    const get = (value) =>
        value === 'zeroinitializer'
            ? [...V128_CONST, ...Array(16).fill(0)]
            : [LOCAL_GET, locals.indexOf(value)];
    const code = lines.flatMap((line) => {
        const result = line.match(/^ret <16 x i8> (%\w+)$/);
        if (result) return get(result[1]);
        const shuffle = line.match(
            /^(%\w+) = shufflevector <16 x i8> (%\w+), <16 x i8> (%\w+|zeroinitializer), <16 x i32> <(.*)>$/,
        );
        if (!shuffle) throw new Error(`not a shuffle of v16i8: ${line}`);
        const [, name, a, b, mask] = shuffle;
        const lanes = mask.split(', ').map((lane, i) => (/undef/.test(lane) ? i : +lane.slice(4)));
        return [...get(a), ...get(b), ...I8X16_SHUFFLE, ...lanes, LOCAL_SET, locals.push(name) - 1];
    });
    return list([...list([[locals.length - 2, V128]]), ...code, END]);
}

const source = require('fs').readFileSync(0, 'utf8');
const functions = [...source.matchAll(/^define .*@(\w+)\((.*)\).*\{\n([^}]*)\}/gm)];
const bodies = functions.map(([, , parameters, body]) =>
    translate(parameters, body.trim().split(/\s*\n\s*/)),
);
const names = functions.map(([, name], index) => [...number(index), ...text(name)]);

new WebAssembly.Module(
    Uint8Array.from([
        ...Buffer.from('\0asm\x01\0\0\0'),
        ...section(TYPES, list([[0x60, ...list([V128, V128]), ...list([V128])]])),
        ...section(FUNCTIONS, list(functions.map(() => 0))),
        ...section(CODE, list(bodies)),
        ...section(CUSTOM, [...text('name'), ...section(1, list(names))]),
    ]),
);
