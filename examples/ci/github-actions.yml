# Fails a pull request that breaks, or slows down, a kernel under kernels/. Each NAME.s there has
# its meaning in NAME.ll. Copy this to .github/workflows/, and keep vshuf in third_party/vshuf.
#
# Make the baseline once, and commit it:
#   vshuf-verify kernels --isa avx2 --baseline vshuf-baseline.json --update-baseline
name: Verify shuffles
on: [push, pull_request]

jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build vshuf
        run: third_party/vshuf/setup
      - name: Verify
        run: >
          third_party/vshuf/build/vshuf-verify kernels --isa avx2 -j 0 --diagnostics
          --baseline vshuf-baseline.json --junit vshuf-report.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: vshuf-report
          path: vshuf-report.xml
