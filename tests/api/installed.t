What `make install` leaves behind works by itself. `make installcheck` runs this.

  $ vshuf-synth 0,5,u,3 --type v4f32 --isa sse4.1 >blend.s 2>/dev/null
  $ vshuf-verify --mask 0,5,u,3 --type v4f32 blend.s --json | grep -o '"verdict": *"[a-z]*"' | tr -d ' '
  "verdict":"proved"
  $ vshuf-emu run -e 'pshufd xmm0, xmm1, 27' --set xmm1=u32:1,2,3,4 --print xmm0:u32
  xmm0 = 4,3,2,1

The examples build from pkg-config's flags alone, as C and as C++, shared and static.

  $ cc "$SRC/examples/library/synthesize.c" $(pkg-config --cflags --libs vshuf) -o synthesize
  $ ./synthesize | head -n 1
  # v4f32 0,5,u,3 at avx2: cost 1, lower bound 1
  $ c++ -Wall -Wextra -pedantic -Werror -x c++ "$SRC/examples/library/synthesize.c" \
  >     $(pkg-config --cflags --libs vshuf) -o synthesize++ && ./synthesize++ | grep -c blendps
  1
  $ cc "$SRC/examples/library/jit.c" $(pkg-config --cflags --libs vshuf) -o jit && ./jit | cut -d' ' -f1-3
  3,2,5,4: proved
  3,2,1,4: lane 2
  $ cc "$SRC/examples/library/fragment.c" $(pkg-config --cflags --libs vshuf) -o fragment && ./fragment | tail -n 1
  proved
  $ libdir=$(pkg-config --variable=libdir vshuf)
  $ cc "$SRC/examples/library/jit.c" "$libdir/libvshuf.a" -Wl,--as-needed \
  >     $(pkg-config --cflags --libs --static vshuf) -o jit-static && ./jit-static | head -n 1
  3,2,5,4: proved

Neither needs LLVM, and each exports just what the header declares.

  $ ldd jit jit-static | grep -oE 'libvshuf|LLVM' | uniq
  libvshuf
  $ grep -ohE '\bvshuf_[a-z_]+\(' "$SRC/include/vshuf/vshuf.h" | tr -d '(' | sort -u >declared
  $ nm -gj --defined-only "$libdir/libvshuf.a" | grep -v ':$' | grep . | sort | diff declared -
  $ [ ! -e "$libdir/libvshuf.so" ] || nm -Dj --defined-only "$libdir/libvshuf.so" | sort | diff declared -

  $ cd "$DATADIR" && ls man/man1/vshuf-* bash-completion/completions/vshuf-* | LC_ALL=C sort
  bash-completion/completions/vshuf-emu
  bash-completion/completions/vshuf-synth
  bash-completion/completions/vshuf-verify
  man/man1/vshuf-emu.1
  man/man1/vshuf-synth.1
  man/man1/vshuf-verify.1
