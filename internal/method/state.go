package method

import (
	"encoding/json"
	"errors"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/nn"
)

// State is a model as plain data.
type State struct {
	Config  json.RawMessage
	Tensors map[string]encoded.Tensor
}

// Save returns a model as plain data.
func Save(config any, params *nn.Params) State {
	text, err := json.Marshal(config)
	if err != nil {
		panic(err) // every number in a config is finite
	}
	return State{Config: text, Tensors: params.Tensors()}
}

// Restore reads the config, and has build check it and make the network from the saved weights.
func Restore(state State, config any, build func(*nn.Params) error) error {
	if err := json.Unmarshal(state.Config, config); err != nil {
		return err
	}
	params := nn.Saved(state.Tensors)
	if err := build(params); err != nil {
		return errors.New(err.Error()) // a fault of the file, not of usage
	}
	if err := params.Err(); err != nil {
		return err
	}
	params.Freeze()
	return nil
}
