//go:build linux && amd64 && !nocuda

package cuda

import (
	"sync"

	"github.com/ebitengine/purego"

	"github.com/impugen/impugen/internal/cuda"
)

func init() { cuda.Load = load }

func load() (cuda.Library, error) {
	const notFound = 500 // the driver's own status for a missing symbol
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW)
	var functions sync.Map
	return func(name string, arguments ...uintptr) int32 {
		function, known := functions.Load(name)
		if !known {
			address, err := purego.Dlsym(library, name)
			if err != nil {
				return notFound
			}
			function, _ = functions.LoadOrStore(name, address)
		}
		status, _, _ := purego.SyscallN(function.(uintptr), arguments...)
		return int32(status)
	}, err
}
