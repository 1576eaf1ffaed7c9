package tabgenddpm

import (
	"fmt"

	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/nn"
)

// transformer is the encoder-decoder. The encoder's output, the memory, gives
// the keys and values for the decoder's queries, which are the noised cells.
type transformer struct{ encoder, decoder []layer }

// layer is self-attention, cross-attention in the decoder alone, and a feed-forward block.
type layer struct {
	self, cross nn.Attention
	feed        nn.GatedBlock
}

func newTransformer(params *nn.Params, s settings) *transformer {
	newLayer := func(name string) layer {
		return layer{self: params.Attention(name+".self", s.Width, s.Heads), feed: params.GatedBlock(name+".feed", s.Width, s.Hidden)}
	}
	t := new(transformer)
	for i := range s.Encoders {
		t.encoder = append(t.encoder, newLayer(fmt.Sprintf("encoder%d", i)))
	}
	for i := range s.Decoders {
		t.decoder = append(t.decoder, newLayer(fmt.Sprintf("decoder%d", i)))
		t.decoder[i].cross = params.Attention(fmt.Sprintf("decoder%d.cross", i), s.Width, s.Heads)
	}
	return t
}

type layerTape struct {
	self, cross nn.AttentionTape
	feed        nn.GatedTape
}

type transformerBody struct {
	*transformer
	amongVisible, amongHidden, across nn.Pairing

	encoderTapes, decoderTapes []layerTape
	memory, last               nn.Norm

	dMemory          kernel.Matrix
	attentionScratch nn.AttentionScratch
	feedScratch      kernel.Matrix
}

func (t *transformer) newBody() body {
	return &transformerBody{transformer: t, encoderTapes: make([]layerTape, len(t.encoder)), decoderTapes: make([]layerTape, len(t.decoder))}
}

func (t *transformerBody) encode(d *kernel.Device, visible kernel.Matrix, b *batch) {
	t.amongVisible.Set(b.visibleStarts, b.visibleStarts)
	t.amongHidden.Set(b.hiddenStarts, b.hiddenStarts)
	t.across.Set(b.hiddenStarts, b.visibleStarts)
	for i, l := range t.encoder {
		l.self.Self(d, &t.encoderTapes[i].self, visible, &t.amongVisible)
		l.feed.Forward(d, &t.encoderTapes[i].feed, visible)
	}
	t.memory.Forward(d, visible)
	for i, l := range t.decoder {
		l.cross.Remember(d, &t.decoderTapes[i].cross, t.memory.Output)
	}
}

func (t *transformerBody) decode(d *kernel.Device, hidden kernel.Matrix) kernel.Matrix {
	for i, l := range t.decoder {
		tape := &t.decoderTapes[i]
		l.self.Self(d, &tape.self, hidden, &t.amongHidden)
		l.cross.Cross(d, &tape.cross, hidden, &t.across)
		l.feed.Forward(d, &tape.feed, hidden)
	}
	t.last.Forward(d, hidden)
	return t.last.Output
}

func (t *transformerBody) backward(d *kernel.Device, dVisible, dHidden, gradient kernel.Matrix) {
	t.dMemory.Resize(dVisible.Rows, dVisible.Cols)
	d.Zero(t.dMemory)
	t.last.Backward(d, dHidden, gradient, 0)
	for i := len(t.decoder) - 1; i >= 0; i-- {
		l, tape := t.decoder[i], &t.decoderTapes[i]
		l.feed.Backward(d, &tape.feed, &t.feedScratch, dHidden)
		l.cross.CrossBackward(d, &tape.cross, &t.attentionScratch, dHidden, t.dMemory)
		l.self.SelfBackward(d, &tape.self, &t.attentionScratch, dHidden)
	}
	t.memory.Backward(d, dVisible, t.dMemory, 0)
	for i := len(t.encoder) - 1; i >= 0; i-- {
		l, tape := t.encoder[i], &t.encoderTapes[i]
		l.feed.Backward(d, &tape.feed, &t.feedScratch, dVisible)
		l.self.SelfBackward(d, &tape.self, &t.attentionScratch, dVisible)
	}
}
