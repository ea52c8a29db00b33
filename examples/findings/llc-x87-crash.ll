; RUN: llc < %s -mtriple=x86_64-linux -mattr=-sse2
; llc 22 stops with "Access past stack top!"
define <8 x double> @f(<8 x double> %a) {
  ret <8 x double> %a
}
