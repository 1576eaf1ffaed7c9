package main

// Byte offsets in the kernel package's operands struct.
const (
	rowsField       = 0
	colsField       = 8
	accumulateField = 16
	depthField      = 24
	panelStepField  = 32
	entriesField    = 40
	highMaskField   = 64
	scalarField     = 68
	matrixField     = 120

	matrixSize   = 48
	matrixStride = 16
	matrixData   = 24

	sliceSize   = 24
	sliceLength = 8
	entrySize   = 8
	entryWeight = 4
	floatSize   = 4
	cacheLine   = 64
)

// matrix is a position in operands.matrix.
type matrix int

func (p *program) fieldAt(offset int) address { return address{base: p.operands, offset: offset} }

func (p *program) field(offset int) word { return p.loadWord(p.fieldAt(offset)) }

func (p *program) scalar(i int) vec { return p.broadcast(p.fieldAt(scalarField + 4*i)) }

func (p *program) data(m matrix) word { return p.field(matrixField + int(m)*matrixSize + matrixData) }

// stride is in floats.
func (p *program) stride(m matrix) word {
	return p.field(matrixField + int(m)*matrixSize + matrixStride)
}

func (p *program) inBytes(floats word) word {
	bytes := p.newWord(0)
	p.addWord(bytes, floats, floatSize)
	return bytes
}
