package modelfile

import (
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
)

// A replica's tensors are named replica1/NAME, replica2/NAME and so on.
const replicaPrefix = "replica"

// allTensors returns the tensors of the network and of its replicas, by their names in the file.
func (f File) allTensors() map[string]encoded.Tensor {
	all := map[string]encoded.Tensor{}
	maps.Copy(all, f.State.Tensors)
	for k, replica := range f.Replicas {
		for name, tensor := range replica.Tensors {
			all[replicaPrefix+strconv.Itoa(k+1)+"/"+name] = tensor
		}
	}
	return all
}

// replicaConfigs is a JSON list, or "" if there are no replicas.
func (f File) replicaConfigs() string {
	if len(f.Replicas) == 0 {
		return ""
	}
	var configs []string
	for _, replica := range f.Replicas {
		configs = append(configs, string(replica.Config))
	}
	return "[" + strings.Join(configs, ",") + "]"
}

// takeReplicas moves the replicas' tensors out of the network's own state.
func (f *File) takeReplicas(list string) error {
	if list == "" {
		return nil
	}
	var configs []json.RawMessage
	if json.Unmarshal([]byte(list), &configs) != nil {
		return Damaged(errors.New("its replicas are not a list"))
	}
	for _, config := range configs {
		f.Replicas = append(f.Replicas, method.State{Config: config, Tensors: map[string]encoded.Tensor{}})
	}
	for name, tensor := range f.State.Tensors {
		owner, own, _ := strings.Cut(name, "/")
		if k, err := strconv.Atoi(strings.TrimPrefix(owner, replicaPrefix)); err == nil && k >= 1 && k <= len(f.Replicas) {
			f.Replicas[k-1].Tensors[own] = tensor
			delete(f.State.Tensors, name)
		}
	}
	return nil
}
