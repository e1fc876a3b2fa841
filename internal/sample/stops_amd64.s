//go:build !purego

#include "textflag.h"

// SPREAD fills all 16 bytes of X with the byte in AX. It needs only SSE2,
// which every amd64 processor has.
#define SPREAD(X) \
	IMUL3L $0x01010101, AX, AX; \
	MOVQ   AX, X;               \
	PSHUFD $0, X, X

// func markStops(marks, data []byte, also byte)
TEXT ·markStops(SB), NOSPLIT, $0-49
	MOVQ    marks_base+0(FP), DI
	MOVQ    data_base+24(FP), SI
	MOVQ    data_len+32(FP), CX
	ADDQ    SI, CX
	MOVBLZX also+48(FP), AX
	SPREAD(X0)
	MOVL    $0x22, AX            // the quote
	SPREAD(X1)
	MOVL    $0x1f, AX            // the last control character
	SPREAD(X2)
	JMP     check

block:
	MOVOU    (SI), X3
	MOVO     X3, X4
	MOVO     X3, X5
	PMINUB   X2, X5
	PCMPEQB  X3, X5   // a byte is a control character if min(it, 0x1f) is itself
	PCMPEQB  X0, X3
	PCMPEQB  X1, X4
	POR      X4, X3
	POR      X5, X3
	PMOVMSKB X3, AX
	MOVW     AX, (DI)
	ADDQ     $16, SI
	ADDQ     $2, DI

check:
	CMPQ SI, CX
	JB   block
	RET
