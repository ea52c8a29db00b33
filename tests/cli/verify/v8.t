The example sweeps V8's shuffles through node, and a wrong place is noticed.

  $ have node || exit 77
  $ "$SRC/examples/v8/sweep.sh" --random 40 | sed 's/ at .*:/:/'
  v16i8: 40 of 40 proved
  $ sed 's/a=xmm1 --place b=xmm2/a=xmm2 --place b=xmm1/' "$SRC/examples/v8/sweep.sh" >swapped.sh
  $ cp "$SRC/examples/v8/compile.js" . && sh swapped.sh --random 4 --reduce 0 >report
  [1]
